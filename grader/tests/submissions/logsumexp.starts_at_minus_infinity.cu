// expect: wrong-result
// The running maximum starts at -infinity, so a row that starts with -infinity computes exp(-inf - -inf).
#include <cuda_runtime.h>

__global__ void log_sum_exp(const float* x, float* out, int cols) {
  float top = -INFINITY, sum = 0.0f;
  for (int col = 0; col < cols; ++col) {
    const float value = x[blockIdx.x * cols + col], next = fmaxf(top, value);
    sum = sum * expf(top - next) + expf(value - next);
    top = next;
  }
  out[blockIdx.x] = top == -INFINITY ? top : top + logf(sum);
}

extern "C" void solve(const float* x, float* out, int rows, int cols) { log_sum_exp<<<rows, 1>>>(x, out, cols); }
