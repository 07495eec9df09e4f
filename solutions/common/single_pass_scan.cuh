/// @file
/// An inclusive scan of 32-bit values that reads and writes each once. A block scans one tile in its registers, and
/// looks back at what earlier tiles have posted to find the sum before it.
#pragma once

#include "look_back.cuh"
#include "prefetch.cuh"

constexpr int SCAN_THREADS = 128;
constexpr int SCAN_PACKS = 16;  // for each thread
constexpr int SCAN_BLOCKS = 5;  // for each multiprocessor, which caps a thread's registers

constexpr int SCAN_WIDTH = 4;
constexpr int SCAN_WARPS = SCAN_THREADS / WARP;
constexpr int SCAN_TILE = SCAN_THREADS * SCAN_PACKS * SCAN_WIDTH;

/// `Io` says where the values come from and go to: see ArrayIo.
template <class T, class Io>
__global__ void __launch_bounds__(SCAN_THREADS, SCAN_BLOCKS) scan_tiles(Io io, int n, Status* statuses, int ahead) {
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
  const T before = sum_before_warp<SCAN_WARPS>(statuses, warp_sum);

  // Store.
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
  with_statuses(tiles, [&](Status* statuses) {
    scan_tiles<T><<<tiles, SCAN_THREADS>>>(io, n, statuses, blocks_ahead(SCAN_TILE * sizeof(*io.in)));
  });
}
