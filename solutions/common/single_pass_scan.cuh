/// @file
/// An inclusive scan of 32-bit values that reads and writes each once. A block scans one tile in its registers, and
/// looks back at what earlier tiles have posted to find the sum before it.
#pragma once

#include "prefetch.cuh"
#include "status_word.cuh"
#include "team.cuh"

constexpr int SCAN_THREADS = 128;
constexpr int SCAN_PACKS = 16;  // for each thread
constexpr int SCAN_BLOCKS = 5;  // for each multiprocessor, which caps a thread's registers

constexpr int SCAN_WIDTH = 4;
constexpr int SCAN_WARPS = SCAN_THREADS / WARP;
constexpr int SCAN_TILE = SCAN_THREADS * SCAN_PACKS * SCAN_WIDTH;

enum ScanState : unsigned char { OWN_SUM = 1, SUM_FROM_START };

/// Returns the sum of the values of all lower lanes, and sets `total` to the whole warp's.
template <class T>
__device__ T sum_of_lower_lanes(T value, T& total) {
  const int lane = threadIdx.x % WARP;
#pragma unroll
  for (int distance = 1; distance < WARP; distance *= 2) {
    const T lower = __shfl_up_sync(ALL_LANES, value, distance);
    if (lane >= distance) value += lower;
  }
  total = __shfl_sync(ALL_LANES, value, WARP - 1);
  const T lower = __shfl_up_sync(ALL_LANES, value, 1);
  return lane > 0 ? lower : T{};
}

/// Returns the sum of all tiles before this one, and tells later tiles what they need to know. One warp calls it, and
/// looks at 32 tiles at a time. Blocks start in order, so those that it waits for are running.
template <class T>
__device__ T look_back(Status* statuses, int tile, T own_sum) {
  const int lane = threadIdx.x % WARP;
  if (lane == 0) post(&statuses[tile], OWN_SUM, own_sum);

  T share{};
  unsigned complete = 0;
  for (int earlier = tile - 1 - lane; complete == 0; earlier -= WARP) {
    Status status = Status{SUM_FROM_START} << 32;  // Before the first tile, that sum is zero.
    do {
      if (earlier >= 0) status = peek(&statuses[earlier]);
    } while (__any_sync(ALL_LANES, state_of(status) == EMPTY));
    complete = __ballot_sync(ALL_LANES, state_of(status) == SUM_FROM_START);
    // The nearest sum from the start already includes every tile behind it.
    if ((complete & ((1u << lane) - 1)) == 0) share += value_of<T>(status);
  }
  T before;
  sum_of_lower_lanes(share, before);
  if (lane == 0) post(&statuses[tile], SUM_FROM_START, before + own_sum);
  return before;
}

/// `Io` says where the values come from and go to: see ArrayIo.
template <class T, class Io>
__global__ void __launch_bounds__(SCAN_THREADS, SCAN_BLOCKS) scan_tiles(Io io, int n, Status* statuses, int ahead) {
  __shared__ T of_warp[SCAN_WARPS];
  const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
  // A warp's packs are consecutive, and its lanes take turns among them.
  const auto position = [=](int k) -> int {
    return blockIdx.x * SCAN_TILE + ((warp * SCAN_PACKS + k) * WARP + lane) * SCAN_WIDTH;
  };

  // Load. Only the last tile needs guards.
  const bool whole = blockIdx.x < n / SCAN_TILE;
  Pack<T, SCAN_WIDTH> packs[SCAN_PACKS];
  if (whole) {
#pragma unroll
    for (int k = 0; k < SCAN_PACKS; ++k) packs[k] = io.template load<SCAN_WIDTH>(position(k));
  } else {
#pragma unroll
    for (int k = 0; k < SCAN_PACKS; ++k) {
      for (int i = 0; i < SCAN_WIDTH; ++i)
        packs[k][i] = position(k) + i < n ? io.template load<1>(position(k) + i)[0] : 0;
    }
  }
  // Keep memory busy through the wait below, and spare a later tile its own wait for memory.
  const int later = blockIdx.x + ahead;
  if (later < n / SCAN_TILE) io.prefetch(later * SCAN_TILE, (later + 1) * SCAN_TILE);

  // Scan within the warp.
  T warp_sum{};
#pragma unroll
  for (auto& pack : packs) {
    for (int i = 1; i < SCAN_WIDTH; ++i) pack[i] += pack[i - 1];
    T round_sum;
    const T before = warp_sum + sum_of_lower_lanes(pack[SCAN_WIDTH - 1], round_sum);
    for (T& value : pack.items) value += before;
    warp_sum += round_sum;
  }
  if (lane == 0) of_warp[warp] = warp_sum;
  __syncthreads();  // Warp 0 must not read a warp's sum before it is written.

  // Replace each warp's sum by the sum of all that comes before it.
  if (warp == 0) {
    T tile_sum;
    const T lower_warps = sum_of_lower_lanes(lane < SCAN_WARPS ? of_warp[lane] : T{}, tile_sum);
    const T lower_tiles = look_back(statuses, blockIdx.x, tile_sum);
    if (lane < SCAN_WARPS) of_warp[lane] = lower_tiles + lower_warps;
  }
  __syncthreads();  // No warp may read its place before warp 0 has filled it.

  // Store.
  const T before = of_warp[warp];
#pragma unroll
  for (int k = 0; k < SCAN_PACKS; ++k) {
    for (T& value : packs[k].items) value += before;
    if (whole) {
      io.store(position(k), packs[k]);
    } else {
      for (int i = 0; i < SCAN_WIDTH; ++i) {
        if (position(k) + i < n) io.store(position(k) + i, Pack<T, 1>{packs[k][i]});
      }
    }
  }
}

/// Scans one array into another, which may be the same. Any other `Io` has these functions too, and an `in`.
template <class T>
struct ArrayIo {
  const T* in;
  T* out;

  __device__ void prefetch(int first, int end) const { prefetch_range(in, first, end); }

  template <int N>
  __device__ Pack<T, N> load(int i) const {
    return load_pack<N>(&in[i]);
  }

  template <int N>
  __device__ void store(int i, const Pack<T, N>& sums) const {
    store_pack(&out[i], sums);
  }
};

template <class T, class Io>
void inclusive_scan(Io io, int n) {
  const int tiles = pieces(n, SCAN_TILE);
  Status* statuses;
  cudaMallocAsync(&statuses, tiles * sizeof(Status), nullptr);
  cudaMemsetAsync(statuses, 0, tiles * sizeof(Status));
  scan_tiles<T><<<tiles, SCAN_THREADS>>>(io, n, statuses, blocks_ahead(SCAN_TILE * sizeof(*io.in)));
  cudaFreeAsync(statuses, nullptr);
}
