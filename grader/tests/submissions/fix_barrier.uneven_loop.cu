// expect: barrier-divergence
// A barrier is in a loop that the last threads leave one turn early.
#include <cuda_runtime.h>

#include <cmath>

constexpr int THREADS = 256;
constexpr int LONGEST_WINDOW = 256;
constexpr int SPAN = 8 * THREADS;            // The elements that a block loads.
constexpr int TILE = SPAN - LONGEST_WINDOW;  // Those whose windows lie within the span.

// Makes each slot the larger of itself and the slot `step` further on. It works in place, from left to right.
__device__ void widen(float* best, int step) {
  for (int slot = threadIdx.x; slot + step < SPAN; slot += THREADS) {
    const float wider = fmaxf(best[slot], best[slot + step]);
    __syncthreads();  // No slot may change while another thread still has to read it.
    best[slot] = wider;
  }
}

__global__ void slide(const float* x, float* out, int n, int window) {
  __shared__ float best[SPAN];
  const int t = threadIdx.x;
  const int first = blockIdx.x * TILE;

  // A window that runs off the end of the signal finds nothing larger there.
  for (int slot = t; slot < SPAN; slot += THREADS) best[slot] = first + slot < n ? x[first + slot] : -INFINITY;

  // Each slot holds the maximum of `reach` elements. A round doubles that, or makes up what the window still lacks.
  for (int reach = 1; reach < window; reach *= 2) {
    __syncthreads();  // This round reads what other threads, in any warp, have written.
    widen(best, min(reach, window - reach));
  }

  // A thread stores the slots that it wrote itself.
  for (int slot = t; slot < TILE && first + slot < n; slot += THREADS) out[first + slot] = best[slot];
}

extern "C" void solve(const float* x, float* out, int n, int window) {
  const int blocks = (n + TILE - 1) / TILE;
  slide<<<blocks, THREADS>>>(x, out, n, window);
}
