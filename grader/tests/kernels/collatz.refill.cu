// A lane that has finished draws the next start of its block's share, while the others carry on with theirs.
// variant: BLOCKS=16384 THREADS=64; sound
// variant: BLOCKS=16384 THREADS=1; slow: idle lanes
// variant: BLOCKS=32 THREADS=64; slow: too few warps
#include <algorithm>

constexpr int BLOCKS = 16384;
constexpr int THREADS = 64;
constexpr int LEAST_SHARE = 4096;
constexpr int BURST = 12;  // steps between two chances to draw

__global__ void count_steps(const unsigned* start, int* steps, int n, int share) {
  __shared__ int next;
  if (threadIdx.x == 0) next = blockIdx.x * share;
  __syncthreads();  // No thread may draw before the counter is set.
  const int end = min(n, static_cast<int>(blockIdx.x + 1) * share);
  int i = atomicAdd(&next, 1), count = 0;
  unsigned long long x = i < end ? start[i] : 1;
  while (i < end) {
    for (int k = 0; k < BURST; ++k) {
      count += x != 1;
      x = x == 1 ? 1 : x % 2 == 0 ? x / 2 : 3 * x + 1;
    }
    if (x == 1) {
      steps[i] = count;
      count = 0;
      i = atomicAdd(&next, 1);
      if (i < end) x = start[i];
    }
  }
}

extern "C" void solve(const unsigned* start, int* steps, int n) {
  const int share = std::max(LEAST_SHARE, (n + BLOCKS - 1) / BLOCKS);
  count_steps<<<(n + share - 1) / share, THREADS>>>(start, steps, n, share);
}
