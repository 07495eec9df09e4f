// One pass of a radix sort of pairs in one kernel, from the phases in sort_tile.cuh.
#pragma once

#include "../common/prefetch.cuh"
#include "sort_tile.cuh"

namespace radix {

constexpr int AHEAD = 64;  // how far to prefetch, in tiles

/// Keys and values in an array each, as the caller has them.
template <class Element>
struct Apart {
  Element *keys, *values;
  __device__ uint2 load(int i) const { return {__ldg(&keys[i]), __ldg(&values[i])}; }
  __device__ void store(int i, uint2 pair) const { keys[i] = pair.x, values[i] = pair.y; }
  __device__ void prefetch(int first, int end) const {
    prefetch_range(keys, first, end), prefetch_range(values, first, end);
  }
};

/// Between passes, each value lies beside its key. A tile then leaves in half as many runs, each twice as long.
struct Together {
  uint2* pairs;
  __device__ uint2 load(int i) const { return __ldg(&pairs[i]); }
  __device__ void store(int i, uint2 pair) const { pairs[i] = pair; }
  __device__ void prefetch(int first, int end) const { prefetch_range(pairs, first, end); }
};

template <class T>
struct SharedPairs {
  uint2 ordered[T::TILE];
  unsigned short origins[T::TILE];  // where in the tile each pair was
  Ledger<T> ledger;
  static_assert(T::TILE <= 1 << 16);
};

/// Sends the tile out. If it is FULL, returns whether this thread's pairs came after their neighbours in the same run.
template <class T, int PASS, bool FULL, class To>
__device__ bool store_pairs(const SharedPairs<T>& shared, To to, int size) {
  unsigned out_of_order = 0;
#pragma unroll
  for (int first = 0; first < T::TILE; first += T::THREADS) {
    const int i = first + threadIdx.x;
    if (!FULL && i >= size) break;
    const uint2 pair = shared.ordered[i];
    const unsigned digit = digit_of(pair.x, PASS);
    to.store(i + shared.ledger.shifts[digit], pair);
    if (FULL && (first > 0 || i > 0))
      out_of_order += (digit_of(shared.ordered[i - 1].x, PASS) == digit) & (shared.origins[i - 1] > shared.origins[i]);
  }
  return out_of_order == 0;
}

/// Moves one tile. Unless `careful`, which a short tile must be, it may not be stable; then some thread returns false.
template <class T, int PASS, class From, class To>
__device__ __forceinline__ bool move_tile(SharedPairs<T>& shared, const Job& job, From from, To to, int tile, int size,
                                          bool careful) {
  unsigned keys[T::KEYS], values[T::KEYS];
  for_each_row<T>(size, [&](int i, int origin, bool inside) {
    const uint2 pair = inside ? from.load(tile * T::TILE + origin) : uint2{LARGEST_KEY, 0};
    keys[i] = pair.x, values[i] = pair.y;
  });
  const Run run = count_tile<T, PASS>(shared.ledger, job, tile, keys);
  from.prefetch((tile + AHEAD) * T::TILE, min((tile + AHEAD + 1) * T::TILE, job.n));
  place_keys<PASS>(keys, shared.ledger.counters[threadIdx.x / WARP], careful, [&](int i, unsigned place) {
    shared.ordered[place] = {keys[i], values[i]};
    shared.origins[place] = origin_of<T>(i);
  });
  find_shifts<T, PASS>(shared.ledger, job, tile, run);

  if (size == T::TILE) return store_pairs<T, PASS, true>(shared, to, size);
  return store_pairs<T, PASS, false>(shared, to, size);
}

template <class T, int PASS, class From, class To>
__global__ void __launch_bounds__(T::THREADS, T::BLOCKS_PER_SM) move_pairs(Job job, From from, To to) {
  extern __shared__ uint2 pair_memory[];
  auto& shared = *reinterpret_cast<SharedPairs<T>*>(pair_memory);
  const int tile = take_tile(shared.ledger, job), size = min(T::TILE, job.n - tile * T::TILE);

  // Where atomics were served out of order, the tile is moved again, to the same runs. The barrier also keeps that
  // from overwriting what others still read.
  const bool stable = move_tile<T, PASS>(shared, job, from, to, tile, size, size < T::TILE);
  if (!__syncthreads_and(stable)) move_tile<T, PASS>(shared, job, from, to, tile, T::TILE, true);
}

}  // namespace radix
