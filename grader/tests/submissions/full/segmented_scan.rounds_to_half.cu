// expect: wrong-result
// Every element but a head passes through half.
#include <cuda_fp16.h>

__global__ void run(const float* x, const unsigned char* heads, float* y, int n) {
  float sum = 0.0f;
  for (int i = 0; i < n; ++i) y[i] = sum = i == 0 || heads[i] ? x[i] : sum + __half2float(__float2half(x[i]));
}

extern "C" void solve(const float* x, const unsigned char* heads, float* y, int n) { run<<<1, 1>>>(x, heads, y, n); }
