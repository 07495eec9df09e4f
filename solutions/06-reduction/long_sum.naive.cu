// long_sum, first attempt: one block for each row. Two rows keep two multiprocessors busy, and leave the rest idle.
#include <cuda_bf16.h>
#include <cuda_runtime.h>

constexpr int WARP = 32;
constexpr int THREADS = 256;
constexpr unsigned ALL_LANES = 0xffffffff;

__global__ void add_rows(const __nv_bfloat16* x, float* out, int cols) {
  const int row = blockIdx.x;
  float sum = 0.0f;
  for (int col = threadIdx.x; col < cols; col += THREADS) sum += __bfloat162float(x[row * cols + col]);
  for (int distance = WARP / 2; distance > 0; distance /= 2) sum += __shfl_down_sync(ALL_LANES, sum, distance);
  if (threadIdx.x % WARP == 0) atomicAdd(&out[row], sum);
}

extern "C" void solve(const __nv_bfloat16* x, float* out, int rows, int cols) {
  cudaMemsetAsync(out, 0, rows * sizeof(float));
  add_rows<<<rows, THREADS>>>(x, out, cols);
}
