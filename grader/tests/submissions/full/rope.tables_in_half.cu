// expect: wrong-result
// The cosines and sines pass through half.
#include <cuda_fp16.h>

__global__ void turn(const half* x, const float* cos, const float* sin, half* y, int heads) {
  const int angle = blockIdx.x / heads * blockDim.x + threadIdx.x, at = 2 * blockIdx.x * blockDim.x + threadIdx.x;
  const float a = x[at], b = x[at + blockDim.x], c = __float2half(cos[angle]), s = __float2half(sin[angle]);
  y[at] = a * c - b * s;
  y[at + blockDim.x] = b * c + a * s;
}

extern "C" void solve(const half* x, const float* cos, const float* sin, half* y, int tokens, int heads, int dim) {
  turn<<<tokens * heads, dim / 2>>>(x, cos, sin, y, heads);
}
