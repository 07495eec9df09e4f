// segmented_scan in a single pass, as in the tuned prefixsum. It never shuffles or posts a flag beside a sum. Within a
// warp, one vote tells each lane how far back its segment goes. Between tiles, one that holds a head already knows the
// total at its end, and posts it at once, so heads only shorten the look-back.
#include "../common/look_back.cuh"
#include "../common/prefetch.cuh"
#include "warp_rounds.cuh"

constexpr int THREADS = 256;
constexpr int PACKS = 8;   // for each thread
constexpr int BLOCKS = 4;  // for each multiprocessor, which caps a thread's registers

constexpr int WIDTH = FULL_PACK<float>;
constexpr int WARPS = THREADS / WARP;
constexpr int WARP_TILE = WARP * PACKS * WIDTH;
constexpr int TILE = WARPS * WARP_TILE;

// Some consecutive elements: their sum from the last head on, or all of it if there is none.
struct Stretch {
  float sum;
  bool has_head;
};

// Joins the stretches of all lower lanes, and sets `total` to the whole warp's.
__device__ Stretch join_lower_lanes(Stretch own, Stretch& total) {
  const int lane = threadIdx.x % WARP;
  const unsigned heads = __ballot_sync(ALL_LANES, own.has_head);
  const int reach = min(__clz(heads << (WARP - 1 - lane)), lane);  // back to the nearest lane with a head
#pragma unroll
  for (int distance = 1; distance < WARP; distance *= 2) {
    const float lower = __shfl_up_sync(ALL_LANES, own.sum, distance);
    if (distance <= reach) own.sum += lower;
  }
  total = {__shfl_sync(ALL_LANES, own.sum, WARP - 1), heads != 0};
  const float lower = __shfl_up_sync(ALL_LANES, own.sum, 1);
  return {lane > 0 ? lower : 0.0f, (heads & ((1u << lane) - 1)) != 0};
}

__device__ Stretch join(Stretch left, Stretch right) {
  return {right.has_head ? right.sum : left.sum + right.sum, left.has_head || right.has_head};
}

// The running total just before this warp's first element. The whole block must call it.
__device__ float total_before_warp(Status* statuses, Stretch own) {
  __shared__ Stretch of_warp[WARPS];
  const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
  if (lane == 0) of_warp[warp] = own;
  __syncthreads();  // Warp 0 must not read a warp's stretch before it is written.
  if (warp == 0) {
    Stretch tile;
    const Stretch lower_warps = join_lower_lanes(lane < WARPS ? of_warp[lane] : Stretch{}, tile);
    const float lower_tiles = look_back(statuses, blockIdx.x, tile.sum, tile.has_head);
    if (lane < WARPS) of_warp[lane] = join({lower_tiles, false}, lower_warps);
  }
  __syncthreads();  // No warp may read its total before warp 0 has filled it in.
  return of_warp[warp].sum;
}

// A word for each pack, with a byte for each element.
__device__ void load_heads(unsigned (&words)[PACKS], const unsigned char* heads, int first, int n) {
  if (first + WARP_TILE <= n) {
#pragma unroll
    for (int k = 0; k < PACKS; ++k)
      words[k] = same_bits<unsigned>(load_pack<WIDTH>(&heads[round_position<WIDTH>(first, k)]));
    return;
  }
#pragma unroll
  for (int k = 0; k < PACKS; ++k) {
    const int position = round_position<WIDTH>(first, k);
    words[k] = 0;
    for (int i = 0; i < WIDTH; ++i) words[k] |= position + i < n ? unsigned{heads[position + i]} << 8 * i : 0;
  }
}

__global__ void __launch_bounds__(THREADS, BLOCKS)
    scan_segments(const float* x, const unsigned char* heads, float* y, int n, Status* statuses, int ahead) {
  const int first = blockIdx.x * TILE + threadIdx.x / WARP * WARP_TILE;
  Pack<float> packs[PACKS];
  unsigned words[PACKS];
  load_rounds(packs, x, first, n, 0.0f);
  load_heads(words, heads, first, n);
  // Keep memory busy through the wait below, and spare a later tile its own wait for memory.
  const int later = blockIdx.x + ahead;
  if (later < n / TILE) {
    prefetch_range(x, later * TILE, (later + 1) * TILE);
    prefetch_range(heads, later * TILE, (later + 1) * TILE);
  }

  // Scan within the warp, and count this thread's elements that come before the warp's first head.
  Stretch so_far{};
  int unfinished = 0;
#pragma unroll
  for (int k = 0; k < PACKS; ++k) {
    const auto element = [&](int i) { return Stretch{packs[k][i], (words[k] & 0xffu << 8 * i) != 0}; };
    Stretch own = element(0), round;
    for (int i = 1; i < WIDTH; ++i) own = join(own, element(i));
    Stretch running = join(so_far, join_lower_lanes(own, round));
    for (int i = 0; i < WIDTH; ++i) {
      running = join(running, element(i));
      packs[k][i] = running.sum;
      unfinished += running.has_head ? 0 : 1;
    }
    so_far = join(so_far, round);
  }

  // Only those belong to a segment that started earlier.
  const float before = total_before_warp(statuses, so_far);
#pragma unroll
  for (int i = 0; i < PACKS * WIDTH; ++i) {
    if (i < unfinished) packs[i / WIDTH][i % WIDTH] += before;
  }
  store_rounds(packs, y, first, n);
}

extern "C" void solve(const float* x, const unsigned char* heads, float* y, int n) {
  const int tiles = pieces(n, TILE);
  with_statuses(tiles, [&](Status* statuses) {
    scan_segments<<<tiles, THREADS>>>(x, heads, y, n, statuses, blocks_ahead(TILE * (sizeof(float) + 1)));
  });
}
