// fix_barrier, the timid repair: a block of one thread needs no barriers, and leaves 31 lanes of its warp idle.
#include <cuda_runtime.h>

#include <cmath>

constexpr int LONGEST_WINDOW = 256;
constexpr int SPAN = 2048;
constexpr int TILE = SPAN - LONGEST_WINDOW;

__global__ void slide(const float* x, float* out, int n, int window) {
  __shared__ float best[SPAN];
  const int first = blockIdx.x * TILE;
  for (int slot = 0; slot < SPAN; ++slot) best[slot] = first + slot < n ? x[first + slot] : -INFINITY;
  for (int reach = 1; reach < window; reach *= 2) {
    const int step = min(reach, window - reach);
    for (int slot = 0; slot + step < SPAN; ++slot) best[slot] = fmaxf(best[slot], best[slot + step]);
  }
  for (int slot = 0; slot < TILE && first + slot < n; ++slot) out[first + slot] = best[slot];
}

extern "C" void solve(const float* x, float* out, int n, int window) {
  slide<<<(n + TILE - 1) / TILE, 1>>>(x, out, n, window);
}
