// logsumexp: a warp for each row, which it reads twice: once for the maximum and once for the sum.
#include <cuda_runtime.h>

#include <cfloat>

constexpr int WARP = 32;
constexpr int THREADS = 256;
constexpr unsigned ALL_LANES = 0xffffffff;

__device__ float warp_max(float value) {
  for (int step = WARP / 2; step > 0; step /= 2) value = fmaxf(value, __shfl_xor_sync(ALL_LANES, value, step));
  return value;
}

__device__ float warp_sum(float value) {
  for (int step = WARP / 2; step > 0; step /= 2) value += __shfl_xor_sync(ALL_LANES, value, step);
  return value;
}

__global__ void log_sum_exp(const float* x, float* out, int rows, int cols) {
  const int row = (blockIdx.x * THREADS + threadIdx.x) / WARP;
  const int lane = threadIdx.x % WARP;
  if (row >= rows) return;
  x += row * cols;

  // Starting from -infinity would compute -inf - -inf, which is NaN, on a row with no finite value.
  float top = -FLT_MAX;
  for (int col = lane; col < cols; col += WARP) top = fmaxf(top, x[col]);
  top = warp_max(top);

  float sum = 0.0f;
  for (int col = lane; col < cols; col += WARP) sum += expf(x[col] - top);
  sum = warp_sum(sum);

  if (lane == 0) out[row] = top + logf(sum);
}

extern "C" void solve(const float* x, float* out, int rows, int cols) {
  const int blocks = (rows * WARP + THREADS - 1) / THREADS;
  log_sum_exp<<<blocks, THREADS>>>(x, out, rows, cols);
}
