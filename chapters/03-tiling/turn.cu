// Turns a square image a quarter turn clockwise, through tiles in shared memory.
// Run it with ./pmpp run chapters/03-tiling/turn.cu
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

void check(cudaError_t status, const char* what) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", what, cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

constexpr int TILE = 32;
constexpr int SIDE = 3 * TILE;

__global__ void turn(const float* in, float* out) {
  __shared__ float square[TILE][TILE + 1];
  const int x = threadIdx.x, y = threadIdx.y;
  const int from_top = blockIdx.y * TILE, from_left = blockIdx.x * TILE;
  const int to_top = from_left, to_left = SIDE - TILE - from_top;

  square[y][x] = in[(from_top + y) * SIDE + from_left + x];
  __syncthreads();  // A column of the square is written by all the warps: none may read it before they have.
  out[(to_top + y) * SIDE + to_left + x] = square[TILE - 1 - x][y];
}

int main() {
  std::vector<float> image(SIDE * SIDE);
  for (int i = 0; i < SIDE * SIDE; ++i) image[i] = i;
  std::vector<float> result(image.size());

  float* in;
  float* out;
  check(cudaMalloc(&in, image.size() * sizeof(float)), "allocating in");
  check(cudaMalloc(&out, result.size() * sizeof(float)), "allocating out");
  check(cudaMemcpy(in, image.data(), image.size() * sizeof(float), cudaMemcpyHostToDevice), "copying in");

  turn<<<dim3(SIDE / TILE, SIDE / TILE), dim3(TILE, TILE)>>>(in, out);
  check(cudaGetLastError(), "launching");

  check(cudaMemcpy(result.data(), out, result.size() * sizeof(float), cudaMemcpyDeviceToHost), "copying out");
  check(cudaFree(in), "freeing in");
  check(cudaFree(out), "freeing out");

  int wrong = 0;
  for (int row = 0; row < SIDE; ++row)
    for (int col = 0; col < SIDE; ++col) wrong += result[row * SIDE + col] != image[(SIDE - 1 - col) * SIDE + row];
  std::printf("%d of %zu pixels are wrong\n", wrong, result.size());
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
