// ragged_pad is limited by the bandwidth of writing `index`, if finding each slot's list is cheap. The reference
// searches all the lists for every slot. Here a warp searches once for a span of slots, then takes the lists from there
// on, 32 at a time, and finds each slot's among those with shuffles. The offsets come from a single-pass scan, and the
// host never waits to learn their total.
#include <cstdint>

#include "../common/single_pass_scan.cuh"

constexpr int THREADS = 128;
constexpr int SPAN = 512;  // slots that a warp fills after one search
// For each multiprocessor. Blocks that find no span leave at once, but each takes about a nanosecond to start.
constexpr int FEWEST_BLOCKS = 32, MOST_BLOCKS = 256;

// Scans the padded lengths into offsets. Those fit an int, since `index` has that many elements.
struct PaddedLengths {
  const int64_t* in;
  int64_t* out;
  int target;

  __device__ void prefetch(int first, int end) const { prefetch_range(in, first, end); }

  // Each length stands one place to the right, behind a zero. The low halves of the offsets are enough to find it.
  template <int N>
  __device__ Pack<int, N> load(int first) const {
    const auto low_half = [&](int i) { return __ldg(reinterpret_cast<const unsigned*>(&in[i])); };
    Pack<int, N> lengths;
    for (int i = 0; i < N; ++i) {
      const int length = low_half(first + i) - low_half(i > 0 ? first + i - 1 : max(first - 1, 0));
      lengths[i] = first + i == 0 ? 0 : max(length, target);
    }
    return lengths;
  }

  template <int N>
  __device__ void store(int first, const Pack<int, N>& sums) const {
    if constexpr (N == 1) {
      out[first] = sums[0];
    } else {
      for (int i = 0; i < N; i += 2) store_pack(&out[first + i], Pack<int64_t>{sums[i], sums[i + 1]});
    }
  }
};

// The list that holds a slot. The warp probes 32 places at once, so it waits for 5 loads where bisection waits for 22.
__device__ int list_of(int slot, const int64_t* padded_offsets, int lists) {
  int low = 0, high = lists - 1;
  while (low < high) {
    const int part = (high - low) / (WARP + 1) + 1;
    const int probe = low + (threadIdx.x % WARP + 1) * part;
    low += part * __popc(__ballot_sync(ALL_LANES, probe <= high && padded_offsets[probe] <= slot));
    high = min(high, low + part - 1);
  }
  return low;
}

// The last lane whose list starts at or before the slot. Empty lists that start in the same place come before it.
__device__ int owner_of(int slot, int start) {
  int owner = 0;
#pragma unroll
  for (int step = WARP / 2; step > 0; step /= 2) {
    if (__shfl_sync(ALL_LANES, start, owner + step) <= slot) owner += step;
  }
  return owner;
}

// Fills those slots from `first` up to `end` that belong to the 32 lists from `first_list` on. Returns where they stop.
__device__ int fill_lists(const int64_t* offsets, const int64_t* padded_offsets, int64_t* index, int lists,
                          int first_list, int first, int end) {
  const int lane = threadIdx.x % WARP;
  const int list = min(first_list + lane, lists), next = min(list + 1, lists);
  const int start = padded_offsets[list];
  const int64_t position = offsets[list];
  const int padding = start + static_cast<int>(offsets[next] - position);  // the slot of the list's first -1
  const int64_t shift = position - start;
  end = min(end, __shfl_sync(ALL_LANES, static_cast<int>(padded_offsets[next]), WARP - 1));

  // Starting at a multiple of 32 slots keeps each store to whole cache lines.
  for (int base = first - first % WARP; base < end; base += WARP) {
    const int slot = base + lane, owner = owner_of(slot, start);
    const int64_t value = slot + __shfl_sync(ALL_LANES, shift, owner);
    const bool padded = slot >= __shfl_sync(ALL_LANES, padding, owner);
    if (slot >= first && slot < end) index[slot] = padded ? -1 : value;
  }
  return end;
}

__global__ void __launch_bounds__(THREADS)
    fill(const int64_t* __restrict__ offsets, const int64_t* __restrict__ padded_offsets, int64_t* index, int lists) {
  const int slots = padded_offsets[lists];
  const int warp = (blockIdx.x * THREADS + threadIdx.x) / WARP, warps = gridDim.x * THREADS / WARP;
  for (int span = warp; span < pieces(slots, SPAN); span += warps) {
    int slot = span * SPAN;
    const int end = min(slot + SPAN, slots);
    // One search finds the first list. Another follows only to jump over a run of empty ones.
    while (slot < end) {
      int list = list_of(slot, padded_offsets, lists);
      for (int before = -1; before < slot && slot < end; list += WARP) {
        before = slot;
        slot = fill_lists(offsets, padded_offsets, index, lists, list, slot, end);
      }
    }
  }
}

extern "C" void solve(const int64_t* offsets, int64_t* padded_offsets, int64_t* index, int lists, int target) {
  inclusive_scan<int>(PaddedLengths{offsets, padded_offsets, target}, lists + 1);
  const int multiprocessors = gpu_attribute(cudaDevAttrMultiProcessorCount);
  const int blocks = std::clamp(pieces(lists, THREADS), FEWEST_BLOCKS * multiprocessors, MOST_BLOCKS * multiprocessors);
  fill<<<blocks, THREADS>>>(offsets, padded_offsets, index, lists);
}
