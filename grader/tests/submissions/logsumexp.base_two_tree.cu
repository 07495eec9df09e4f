// expect: goals
// A block for each row, in base two, with every partial result kept as a logarithm and merged in a shared tree.
#include <cuda_runtime.h>

constexpr int THREADS = 64;

__device__ float log2_add(float a, float b) {
  const float high = fmaxf(a, b);
  return high == -INFINITY ? high : high + __log2f(1.0f + exp2f(fminf(a, b) - high));
}

__global__ void log_sum_exp(const float* x, float* out, int cols) {
  __shared__ float partial[THREADS];
  const int t = threadIdx.x;
  float total = -INFINITY;
  for (int col = t; col < cols; col += THREADS) total = log2_add(total, x[blockIdx.x * cols + col] * 1.44269504f);
  partial[t] = total;
  for (int stride = THREADS / 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride) partial[t] = log2_add(partial[t], partial[t + stride]);
  }
  if (t == 0) out[blockIdx.x] = partial[0] * 0.693147181f;
}

extern "C" void solve(const float* x, float* out, int rows, int cols) { log_sum_exp<<<rows, THREADS>>>(x, out, cols); }
