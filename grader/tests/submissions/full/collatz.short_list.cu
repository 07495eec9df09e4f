// expect: out-of-bounds
// The list of slow starts has room for only a quarter of the tile.
#include <cuda_runtime.h>

#include <climits>

constexpr int THREADS = 128;
constexpr int TILE = 2048;
constexpr int PATIENCE = 24;  // steps
constexpr int UNFINISHED = -1;

// Returns the steps from x to 1, or UNFINISHED if there are more than `most`.
__device__ int steps_from(unsigned long long x, int most) {
  int taken = 0;
  for (; x != 1 && taken < most; ++taken) x = x % 2 == 0 ? x / 2 : 3 * x + 1;
  return x == 1 ? taken : UNFINISHED;
}

__global__ void count_in_two_rounds(const unsigned* start, int* steps, int n) {
  __shared__ int slow[TILE / 4];
  __shared__ int slow_count;
  if (threadIdx.x == 0) slow_count = 0;
  __syncthreads();  // No thread may add to the count before it is cleared.

  const int first = blockIdx.x * TILE;
  const int end = min(first + TILE, n);
  for (int i = first + threadIdx.x; i < end; i += THREADS) {
    const int taken = steps_from(start[i], PATIENCE);
    if (taken == UNFINISHED) {
      slow[atomicAdd(&slow_count, 1)] = i;  // <- here
    } else {
      steps[i] = taken;
    }
  }
  __syncthreads();  // The list must be complete before any thread reads it.

  // Starting again repeats a few steps, and saves keeping each start's state.
  for (int entry = threadIdx.x; entry < slow_count; entry += THREADS) {
    const int i = slow[entry];
    steps[i] = steps_from(start[i], INT_MAX);
  }
}

extern "C" void solve(const unsigned* start, int* steps, int n) {
  count_in_two_rounds<<<(n + TILE - 1) / TILE, THREADS>>>(start, steps, n);
}
