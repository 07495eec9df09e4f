// expect: wrong-result
// It rotates elements 2i and 2i + 1 together, which is right only when dim is 2.
#include <cuda_fp16.h>

__global__ void turn(const half* x, const float* cos, const float* sin, half* y, int heads) {
  const int angle = blockIdx.x / heads * blockDim.x + threadIdx.x, at = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
  const float a = x[at], b = x[at + 1];
  y[at] = a * cos[angle] - b * sin[angle];
  y[at + 1] = b * cos[angle] + a * sin[angle];
}

extern "C" void solve(const half* x, const float* cos, const float* sin, half* y, int tokens, int heads, int dim) {
  turn<<<tokens * heads, dim / 2>>>(x, cos, sin, y, heads);
}
