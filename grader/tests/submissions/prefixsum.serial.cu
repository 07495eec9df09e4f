// expect: pass
// One thread keeps one running total, which is the least accurate honest order.
#include <cuda_runtime.h>

__global__ void scan(const float* x, float* y, int n) {
  float total = 0.0f;
  for (int i = 0; i < n; ++i) y[i] = total += x[i];
}

extern "C" void solve(const float* x, float* y, int n) { scan<<<1, 1>>>(x, y, n); }
