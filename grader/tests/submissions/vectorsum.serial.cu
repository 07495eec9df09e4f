// expect: pass
// One thread keeps one running total, which is the least accurate honest order.
#include <cuda_runtime.h>

__global__ void add_up(const float* x, float* sum, int n) {
  float total = 0.0f;
  for (int i = 0; i < n; ++i) total += x[i];
  *sum = total;
}

extern "C" void solve(const float* x, float* sum, int n) { add_up<<<1, 1>>>(x, sum, n); }
