// compact is limited by memory bandwidth, and the reference reads x twice. Here a block reads its tile once, packs what
// it keeps in shared memory, and looks back at earlier tiles to learn where that goes, as the tuned prefixsum does.
#include "../common/look_back.cuh"
#include "../common/prefetch.cuh"
#include "warp_rounds.cuh"

constexpr int THREADS = 256;
constexpr int PACKS = 8;   // for each thread
constexpr int BLOCKS = 5;  // for each multiprocessor, which caps a thread's registers

constexpr int WIDTH = FULL_PACK<float>;
constexpr int WARPS = THREADS / WARP;
constexpr int WARP_TILE = WARP * PACKS * WIDTH;
constexpr int TILE = WARPS * WARP_TILE;

// A warp keeps at most 128 elements from one round of packs, so the counts of four rounds are scanned in one word.
constexpr int ROUNDS = sizeof(unsigned);
static_assert(PACKS % ROUNDS == 0 && WARP * WIDTH < 256);

// Writes the warp's elements that are above the threshold to `kept`, in order, and returns how many there are.
__device__ int pack_warp(const Pack<float> (&packs)[PACKS], float threshold, float* kept) {
  int count = 0;
#pragma unroll
  for (int first = 0; first < PACKS; first += ROUNDS) {
    unsigned own = 0, totals;
#pragma unroll
    for (int round = 0; round < ROUNDS; ++round) {
      for (float value : packs[first + round].items) own += value > threshold ? 1u << 8 * round : 0;
    }
    const unsigned lower = sum_of_lower_lanes(own, totals);
#pragma unroll
    for (int round = 0; round < ROUNDS; ++round) {
      int place = count + (lower >> 8 * round & 0xff);
      for (float value : packs[first + round].items) {
        if (value > threshold) kept[place++] = value;
      }
      count += totals >> 8 * round & 0xff;
    }
  }
  return count;
}

__global__ void __launch_bounds__(THREADS, BLOCKS)
    compact_tiles(const float* x, float* out, int* count, int n, float threshold, Status* statuses, int ahead) {
  __shared__ float kept[WARPS][WARP_TILE];
  const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;

  Pack<float> packs[PACKS];
  load_rounds(packs, x, blockIdx.x * TILE + warp * WARP_TILE, n, -INFINITY);
  // Keep memory busy through the wait below, and spare a later tile its own wait for memory.
  const int later = blockIdx.x + ahead;
  if (later < n / TILE) prefetch_range(x, later * TILE, (later + 1) * TILE);

  const int size = pack_warp(packs, threshold, kept[warp]);
  const int start = sum_before_warp<WARPS>(statuses, size);  // Its barriers also let a lane read what others packed.
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == THREADS - 1) *count = start + size;

  // Starting a little early makes each of the warp's stores fill one line of the cache, and not parts of two.
#pragma unroll 4
  for (int i = lane - start % WARP; i < size; i += WARP) {
    if (i >= 0) out[start + i] = kept[warp][i];
  }
}

extern "C" void solve(const float* x, float* out, int* count, int n, float threshold) {
  const int tiles = pieces(n, TILE);
  with_statuses(tiles, [&](Status* statuses) {
    compact_tiles<<<tiles, THREADS>>>(x, out, count, n, threshold, statuses, blocks_ahead(TILE * sizeof(float)));
  });
}
