// rope: a block takes one token. Lanes take neighbouring pairs, and each keeps its angle for several heads.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

constexpr int WARP = 32;
constexpr int WARPS = 4;

// With __restrict__, the compiler may start the loads for the next head before it has stored this one's results.
__global__ void rotate(const half* __restrict__ x, const float* cos, const float* sin, half* __restrict__ y, int heads,
                       int pairs) {
  const int token = blockIdx.x;
  for (int pair = threadIdx.x; pair < pairs; pair += WARP) {
    const float c = cos[token * pairs + pair], s = sin[token * pairs + pair];
    for (int head = threadIdx.y; head < heads; head += WARPS) {
      const int first = (token * heads + head) * 2 * pairs + pair, second = first + pairs;
      const float a = __half2float(x[first]), b = __half2float(x[second]);
      y[first] = __float2half(a * c - b * s);
      y[second] = __float2half(b * c + a * s);
    }
  }
}

extern "C" void solve(const half* x, const float* cos, const float* sin, half* y, int tokens, int heads, int dim) {
  rotate<<<tokens, dim3(WARP, WARPS)>>>(x, cos, sin, y, heads, dim / 2);
}
