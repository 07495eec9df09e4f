// Blocks take one tile after another. Each round reads one shared array and writes the other, so it has one barrier.
// variant: BLOCKS=65536 THREADS=256; sound
// variant: BLOCKS=65536 THREADS=1; slow: idle lanes
// variant: BLOCKS=64 THREADS=128; slow: too few warps
#include <algorithm>
#include <cmath>

constexpr int BLOCKS = 65536;
constexpr int THREADS = 256;
constexpr int SPAN = 2048;
constexpr int TILE = SPAN - 256;

__global__ void slide(const float* x, float* out, int n, int window) {
  __shared__ float best[2][SPAN];
  for (int first = blockIdx.x * TILE; first < n; first += gridDim.x * TILE) {
    int from = 0;
    for (int s = threadIdx.x; s < SPAN; s += THREADS) best[0][s] = x[min(first + s, n - 1)];
    for (int reach = 1; reach < window; reach *= 2, from ^= 1) {
      const int step = min(reach, window - reach);
      __syncthreads();  // This round reads what the last one wrote, and overwrites what it read.
      for (int s = threadIdx.x; s < SPAN; s += THREADS) {
        best[from ^ 1][s] = fmaxf(best[from][s], best[from][min(s + step, SPAN - 1)]);
      }
    }
    __syncthreads();  // The next tile must not replace slots that the last round still reads.
    for (int s = threadIdx.x; s < TILE && first + s < n; s += THREADS) out[first + s] = best[from][s];
  }
}

extern "C" void solve(const float* x, float* out, int n, int window) {
  slide<<<std::min(BLOCKS, (n + TILE - 1) / TILE), THREADS>>>(x, out, n, window);
}
