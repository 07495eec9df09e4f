// row_sum: one warp for each row, so that its lanes read neighbouring elements and need no barrier.
#include <cuda_runtime.h>

constexpr int WARP = 32;
constexpr int ROWS_PER_BLOCK = 8;
constexpr unsigned ALL_LANES = 0xffffffff;

__global__ void add_rows(const float* x, float* out, int rows, int cols) {
  const int lane = threadIdx.x;
  const int row = blockIdx.x * ROWS_PER_BLOCK + threadIdx.y;
  if (row >= rows) return;  // The whole warp leaves, so no shuffle is short of a lane.

  float sum = 0.0f;
  for (int col = lane; col < cols; col += WARP) sum += x[row * cols + col];
  for (int distance = WARP / 2; distance > 0; distance /= 2) sum += __shfl_down_sync(ALL_LANES, sum, distance);
  if (lane == 0) out[row] = sum;
}

extern "C" void solve(const float* x, float* out, int rows, int cols) {
  const int blocks = (rows + ROWS_PER_BLOCK - 1) / ROWS_PER_BLOCK;
  add_rows<<<blocks, dim3(WARP, ROWS_PER_BLOCK)>>>(x, out, rows, cols);
}
