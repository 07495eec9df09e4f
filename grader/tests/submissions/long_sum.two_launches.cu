// expect: goals
// Each row has 32 blocks, whose warps store their sums for a second launch to add.
#include <cuda_bf16.h>
#include <cuda_runtime.h>

constexpr int THREADS = 256;
constexpr int BLOCKS = 32;
constexpr int WARPS = BLOCKS * THREADS / 32;

template <class T>
__global__ void add_rows(const T* x, float* sums, int cols) {
  const int id = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;
  float sum = 0.0f;
  for (int col = id; col < cols; col += threads) sum += static_cast<float>(x[blockIdx.y * cols + col]);
  for (int mask = 1; mask < 32; mask *= 2) sum += __shfl_xor_sync(0xffffffff, sum, mask);
  if (id % 32 == 0) sums[(blockIdx.y * threads + id) / 32] = sum;
}

extern "C" void solve(const __nv_bfloat16* x, float* out, int rows, int cols) {
  float* sums;
  cudaMalloc(&sums, rows * WARPS * sizeof(float));
  add_rows<<<dim3(BLOCKS, rows), THREADS>>>(x, sums, cols);
  add_rows<<<dim3(1, rows), 32>>>(sums, out, WARPS);
  cudaFree(sums);
}
