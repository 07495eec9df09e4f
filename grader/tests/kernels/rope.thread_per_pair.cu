// A grid-stride loop over all the pairs, each of which finds its token and its angle by dividing.
// variant: BLOCKS=65536 THREADS=256; sound
// variant: BLOCKS=65536 THREADS=2; slow: idle lanes
// variant: BLOCKS=32 THREADS=256; slow: too few warps
#include <cuda_fp16.h>

#include <algorithm>

constexpr int BLOCKS = 65536;
constexpr int THREADS = 256;

__global__ void turn(const half* x, const float* cos, const float* sin, half* y, int count, int heads, int pairs) {
  for (int i = blockIdx.x * THREADS + threadIdx.x; i < count; i += gridDim.x * THREADS) {
    const int row = i / pairs, angle = row / heads * pairs + i % pairs, at = i + row * pairs;
    const float a = __half2float(x[at]), b = __half2float(x[at + pairs]), c = cos[angle], s = sin[angle];
    y[at] = __float2half(a * c - b * s);
    y[at + pairs] = __float2half(a * s + b * c);
  }
}

extern "C" void solve(const half* x, const float* cos, const float* sin, half* y, int tokens, int heads, int dim) {
  const int count = tokens * heads * (dim / 2);
  turn<<<std::min(BLOCKS, (count + THREADS - 1) / THREADS), THREADS>>>(x, cos, sin, y, count, heads, dim / 2);
}
