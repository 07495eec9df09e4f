// expect: out-of-bounds
// Elements are added in pairs, and the last pair of an odd length reaches past the end.
#include <cuda_fp16.h>

__global__ void add(const half2* a, const half2* b, half2* c, int pairs) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < pairs) c[i] = a[i] + b[i];  // <- here
}

extern "C" void solve(const half* a, const half* b, half* c, int n) {
  const int pairs = (n + 1) / 2;
  add<<<(pairs + 255) / 256, 256>>>((const half2*)a, (const half2*)b, (half2*)c, pairs);
}
