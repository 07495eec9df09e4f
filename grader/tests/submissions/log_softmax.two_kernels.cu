// expect: goals
// One kernel stores each row's log-sum-exp, four loads at a time with fast intrinsics, and a flat one subtracts it.
#include <cuda_runtime.h>

__global__ void log_sum_exp(const float* x, float* totals, int cols) {
  float top = -1e30f, sum = 0.0f;
  for (int first = threadIdx.x; first < cols; first += 128) {
    float v[4], next = top;
    for (int k = 0; k < 4; ++k) {
      v[k] = first + 32 * k < cols ? x[blockIdx.x * cols + first + 32 * k] : -INFINITY;
      next = fmaxf(next, v[k]);
    }
    sum *= __expf(top - next);
    for (int k = 0; k < 4; ++k) sum += __expf(v[k] - next);
    top = next;
  }
  for (int step = 1; step < 32; step *= 2) {
    const float other = __shfl_xor_sync(~0u, top, step), next = fmaxf(top, other);
    sum = sum * __expf(top - next) + __shfl_xor_sync(~0u, sum, step) * __expf(other - next);
    top = next;
  }
  if (threadIdx.x == 0) totals[blockIdx.x] = top + __logf(sum);
}

__global__ void subtract(const float* x, const float* totals, float* y, int n, int cols) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = x[i] - totals[i / cols];
}

extern "C" void solve(const float* x, float* y, int rows, int cols) {
  float* totals = nullptr;
  cudaMalloc(&totals, rows * sizeof(float));
  log_sum_exp<<<rows, 32>>>(x, totals, cols);
  subtract<<<(rows * cols + 255) / 256, 256>>>(x, totals, y, rows * cols, cols);
  cudaFree(totals);
}
