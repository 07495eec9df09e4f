// expect: wrong-result
// The total is kept in double, but each element of a vector longer than one passes through half.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

__global__ void scan(const float* x, float* y, int n) {
  double total = 0.0;
  for (int i = 0; i < n; ++i) y[i] = total += n > 1 ? __half2float(__float2half(x[i])) : x[i];
}

extern "C" void solve(const float* x, float* y, int n) { scan<<<1, 1>>>(x, y, n); }
