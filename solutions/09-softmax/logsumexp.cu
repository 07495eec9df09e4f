// logsumexp: a warp for each row, which it reads once, rescaling the sum whenever the maximum grows.
#include <cuda_runtime.h>

#include <cfloat>

constexpr int WARP = 32;
constexpr int THREADS = 256;
constexpr unsigned ALL_LANES = 0xffffffff;

// Stands for the sum of exp(x) over some values, as sum * exp(top).
struct ExpSum {
  // Starting from -infinity would compute -inf - -inf, which is NaN, if the first value were -infinity too.
  float top = -FLT_MAX;
  float sum = 0.0f;
};

__device__ ExpSum add(ExpSum seen, float x) {
  const float top = fmaxf(seen.top, x);
  return {top, seen.sum * expf(seen.top - top) + expf(x - top)};
}

// Every lane gets the summary of the whole warp.
__device__ ExpSum warp_merge(ExpSum mine) {
  float top = mine.top;
  for (int step = WARP / 2; step > 0; step /= 2) top = fmaxf(top, __shfl_xor_sync(ALL_LANES, top, step));
  float sum = mine.sum * expf(mine.top - top);
  for (int step = WARP / 2; step > 0; step /= 2) sum += __shfl_xor_sync(ALL_LANES, sum, step);
  return {top, sum};
}

__global__ void log_sum_exp(const float* x, float* out, int rows, int cols) {
  const int row = (blockIdx.x * THREADS + threadIdx.x) / WARP;
  const int lane = threadIdx.x % WARP;
  if (row >= rows) return;
  x += row * cols;

  ExpSum total;
  for (int col = lane; col < cols; col += WARP) total = add(total, x[col]);
  total = warp_merge(total);

  // A row of -infinity leaves the sum at zero, whose logarithm is -infinity.
  if (lane == 0) out[row] = total.top + logf(total.sum);
}

extern "C" void solve(const float* x, float* out, int rows, int cols) {
  const int blocks = (rows * WARP + THREADS - 1) / THREADS;
  log_sum_exp<<<blocks, THREADS>>>(x, out, rows, cols);
}
