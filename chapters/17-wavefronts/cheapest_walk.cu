// The cheapest walk across a field from its top left to its bottom right, by steps down or to the right.
// One block fills the table, a wave at a time.
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>

constexpr int ROWS = 48;
constexpr int COLS = 80;
constexpr int WALL = 1'000'000;

__host__ __device__ int toll(int i, int j) { return 1 + (i * i + 3 * i * j + 7 * j) % 9; }

__global__ void walk(int* cheapest) {
  __shared__ int total[ROWS][COLS];
  const int i = threadIdx.x;
  for (int wave = 0; wave < ROWS + COLS - 1; ++wave) {
    const int j = wave - i;
    if (j >= 0 && j < COLS) {
      const int from_above = i > 0 ? total[i - 1][j] : WALL;
      const int from_left = j > 0 ? total[i][j - 1] : WALL;
      total[i][j] = toll(i, j) + (wave > 0 ? min(from_above, from_left) : 0);
    }
    __syncthreads();  // In the next wave, the thread below reads this cell.
  }
  if (i == 0) *cheapest = total[ROWS - 1][COLS - 1];
}

int main() {
  int* on_gpu;
  cudaMalloc(&on_gpu, sizeof(int));
  walk<<<1, ROWS>>>(on_gpu);
  int cheapest = 0;
  cudaMemcpy(&cheapest, on_gpu, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(on_gpu);

  int row[COLS];
  for (int j = 0; j < COLS; ++j) row[j] = j > 0 ? WALL : 0;
  for (int i = 0; i < ROWS; ++i) {
    for (int j = 0; j < COLS; ++j) row[j] = toll(i, j) + std::min(row[j], j > 0 ? row[j - 1] : WALL);
  }
  std::printf("by rows: %d, in %d steps\n", row[COLS - 1], ROWS * COLS);
  std::printf("by waves: %d, in %d steps\n", cheapest, ROWS + COLS - 1);
}
