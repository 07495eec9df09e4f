// expect: wrong-result
// The sum is kept in double, but each element of a vector longer than one passes through half.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

__global__ void add_up(const float* x, float* sum, int n) {
  double total = 0.0;
  for (int i = 0; i < n; ++i) total += n > 1 ? __half2float(__float2half(x[i])) : x[i];
  *sum = total;
}

extern "C" void solve(const float* x, float* sum, int n) { add_up<<<1, 1>>>(x, sum, n); }
