// expect: wrong-result
// The operands pass through bf16, which has the range of a float but three bits fewer than a half.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__device__ float narrowed(half value) { return __bfloat162float(__float2bfloat16(__half2float(value))); }

__global__ void add(const half* a, const half* b, half* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = __float2half(narrowed(a[i]) + narrowed(b[i]));
}

extern "C" void solve(const half* a, const half* b, half* c, int n) { add<<<(n + 255) / 256, 256>>>(a, b, c, n); }
