// expect: wrong-result
// The sum is truncated to half rather than rounded, which costs at most the last bit.
#include <cuda_fp16.h>

__global__ void add(const half* a, const half* b, half* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = __float2half_rz(__half2float(a[i]) + __half2float(b[i]));
}

extern "C" void solve(const half* a, const half* b, half* c, int n) { add<<<(n + 255) / 256, 256>>>(a, b, c, n); }
