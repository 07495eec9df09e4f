// One pass of a radix sort of floats in one kernel, from the phases in sort_tile.cuh.
#pragma once

#include "sort_tile.cuh"

namespace radix {

template <class T>
struct Shared {
  unsigned ordered[T::TILE];
  Ledger<T> ledger;
};

/// Sends the tile out. If it is FULL, returns whether this thread's keys follow their neighbours in all the digits
/// sorted so far.
template <class T, int PASS, bool FULL>
__device__ bool store_keys(const Shared<T>& shared, unsigned* to, int size) {
  constexpr int UNSORTED_BITS = 32 - (PASS + 1) * BITS;
  unsigned out_of_order = 0;
#pragma unroll
  for (int first = 0; first < T::TILE; first += T::THREADS) {
    const int i = first + threadIdx.x;
    if (!FULL && i >= size) break;
    const unsigned key = shared.ordered[i];
    to[i + shared.ledger.shifts[digit_of(key, PASS)]] = PASS == PASSES - 1 ? decode(key) : key;
    if (FULL && PASS > 0 && (first > 0 || i > 0))
      out_of_order += (shared.ordered[i - 1] << UNSORTED_BITS) > (key << UNSORTED_BITS);
  }
  return out_of_order == 0;
}

/// Moves one tile. Unless `careful`, which a short tile must be, it may disturb the order that earlier passes made;
/// then some thread returns false.
template <class T, int PASS>
__device__ __forceinline__ bool move_tile(Shared<T>& shared, const Job& job, const unsigned* from, unsigned* to,
                                          int tile, int size, bool careful) {
  unsigned keys[T::KEYS];
  from += tile * T::TILE;
  for_each_row<T>(size, [&](int i, int origin, bool inside) {
    const auto as_key = [](unsigned word) { return PASS == 0 ? encode(word) : word; };
    keys[i] = inside ? as_key(__ldg(from + origin)) : LARGEST_KEY;
  });
  const Run run = count_tile<T, PASS>(shared.ledger, job, tile, keys);
  place_keys<PASS>(keys, shared.ledger.counters[threadIdx.x / WARP], careful,
                   [&](int i, unsigned place) { shared.ordered[place] = keys[i]; });
  find_shifts<T, PASS>(shared.ledger, job, tile, run);

  if (size == T::TILE) return store_keys<T, PASS, true>(shared, to, size);
  return store_keys<T, PASS, false>(shared, to, size);
}

template <class T, int PASS>
__global__ void __launch_bounds__(T::THREADS, T::BLOCKS_PER_SM) move_keys(Job job, const unsigned* from, unsigned* to) {
  extern __shared__ unsigned memory[];
  auto& shared = *reinterpret_cast<Shared<T>*>(memory);
  const int tile = take_tile(shared.ledger, job), size = min(T::TILE, job.n - tile * T::TILE);

  // Nothing promises that a warp's atomics are served in the order of its lanes. Where they were not, the tile is
  // moved again, to the same runs. The barrier also keeps that from overwriting what others still read. The first
  // pass has no earlier order to keep.
  const bool in_order = move_tile<T, PASS>(shared, job, from, to, tile, size, size < T::TILE);
  if (PASS > 0 && !__syncthreads_and(in_order)) move_tile<T, PASS>(shared, job, from, to, tile, T::TILE, true);
}

}  // namespace radix
