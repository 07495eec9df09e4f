// expect: wrong-result
// Elements just above the threshold round down to it.
#include <cuda_fp16.h>

__global__ void run(const float* x, float* out, int* count, int n, float threshold) {
  int kept = 0;
  for (int i = 0; i < n; ++i) {
    if (__float2half(x[i]) > __float2half(threshold)) out[kept++] = x[i];
  }
  *count = kept;
}

extern "C" void solve(const float* x, float* out, int* count, int n, float threshold) {
  run<<<1, 1>>>(x, out, count, n, threshold);
}
