// The phases of one pass of a radix sort. A block orders a tile of keys by one digit in shared memory, so that keys
// with the same digit leave for global memory as one run.
#pragma once

#include "sort_look_back.cuh"
#include "sort_place.cuh"

namespace radix {

template <int THREADS_, int KEYS_, int BLOCKS_PER_SM_>
struct Tiling {
  static constexpr int THREADS = THREADS_, KEYS = KEYS_, BLOCKS_PER_SM = BLOCKS_PER_SM_;  // KEYS for each thread
  static constexpr int WARPS = THREADS / WARP, TILE = THREADS * KEYS;
  static_assert(THREADS >= DIGITS && THREADS % WARP == 0, "one thread looks after each digit");
};

/// What a block keeps in shared memory beside the ordered tile.
template <class T>
struct Ledger {
  unsigned counters[T::WARPS][DIGITS];  // first how many of a warp's keys have a digit, then where the next one goes
  unsigned shifts[DIGITS];              // from a key's place in the tile to its place in the output
  unsigned warp_sums[DIGITS / WARP];
  int tile;
};

/// What the blocks of one pass share.
struct Job {
  int n;
  const unsigned* totals;  // of each digit, over all keys
  unsigned* board;
  int* next_tile;
};

/// The sum of `value` over all lower threads, for the first DIGITS threads. Every thread must call it.
__device__ inline unsigned sum_of_lower_digits(unsigned value, unsigned (&warp_sums)[DIGITS / WARP]) {
  const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
  unsigned sum = value;
  if (threadIdx.x < DIGITS) {
    for (int distance = 1; distance < WARP; distance *= 2) {
      const unsigned lower = __shfl_up_sync(ALL_LANES, sum, distance);
      if (lane >= distance) sum += lower;
    }
    if (lane == WARP - 1) warp_sums[warp] = sum;
  }
  __syncthreads();  // A warp needs the sums of those below it.
  if (threadIdx.x < DIGITS)
    for (int i = 0; i < DIGITS / WARP; ++i) sum += i < warp ? warp_sums[i] : 0;
  return sum - value;
}

/// Where in the tile this thread's key i comes from. Each warp takes consecutive rows of 32 keys.
template <class T>
__device__ int origin_of(int i) {
  const int first = threadIdx.x / WARP * WARP * T::KEYS + threadIdx.x % WARP;
  return first + i * WARP;
}

/// A short tile is filled up with this, which stays last.
constexpr unsigned LARGEST_KEY = ~0u;

/// Calls `load(i, origin, inside)` for each of this thread's keys. Only a short tile needs guards.
template <class T, class Load>
__device__ void for_each_row(int size, Load load) {
  if (size == T::TILE) {
#pragma unroll
    for (int i = 0; i < T::KEYS; ++i) load(i, origin_of<T>(i), true);
  } else {
#pragma unroll
    for (int i = 0; i < T::KEYS; ++i) load(i, origin_of<T>(i), origin_of<T>(i) < size);
  }
}

template <int PASS, int KEYS>
__device__ void count_warp_keys(const unsigned (&keys)[KEYS], unsigned* counters) {
  for (int i = 0; i < DIGITS; i += WARP) counters[i + threadIdx.x % WARP] = 0;
  __syncwarp();  // No lane may add to a counter before it is cleared.
  // This is digit_of, spelt another way. If the compiler saw that placing uses the same addresses, it would keep them
  // all, and run out of registers.
#pragma unroll
  for (int i = 0; i < KEYS; ++i) atomicAdd(&counters[__byte_perm(0, keys[i], 4 + PASS)], 1);
}

/// Turns the warps' counts of one digit into the places where their keys start.
template <class T>
__device__ void share_out_places(Ledger<T>& ledger, int digit, unsigned place) {
  for (int warp = 0; warp < T::WARPS; ++warp) {
    const unsigned count = ledger.counters[warp][digit];
    ledger.counters[warp][digit] = place;
    place += count;
  }
}

/// Tiles are handed out as blocks start, so a block waits only for blocks that are running.
template <class T>
__device__ int take_tile(Ledger<T>& ledger, const Job& job) {
  if (threadIdx.x == 0) ledger.tile = atomicAdd(job.next_tile, 1);
  __syncthreads();  // No thread may read the tile's number before it is there.
  return ledger.tile;
}

/// Where the keys with one digit lie in the ordered tile.
struct Run {
  unsigned start, count;
};

/// Leaves each warp's counters ready for placing its keys. Returns the run of this thread's digit, if it has one.
template <class T, int PASS>
__device__ Run count_tile(Ledger<T>& ledger, const Job& job, int tile, const unsigned (&keys)[T::KEYS]) {
  const int digit = threadIdx.x;
  count_warp_keys<PASS>(keys, ledger.counters[threadIdx.x / WARP]);
  __syncthreads();  // A digit's thread reads the counts of every warp.

  // Scan the counts, but first tell them to later tiles, which may be waiting.
  unsigned count = 0;
  if (digit < DIGITS) {
    for (int warp = 0; warp < T::WARPS; ++warp) count += ledger.counters[warp][digit];
    if (tile > 0) post(job.board, tile, digit, own_count(PASS) | count);
  }
  const unsigned start = sum_of_lower_digits(count, ledger.warp_sums);
  if (digit < DIGITS) share_out_places(ledger, digit, start);
  __syncthreads();  // A warp needs its places for every digit.
  return {start, count};
}

/// Looks back to find where each digit's run goes in the output.
template <class T, int PASS>
__device__ void find_shifts(Ledger<T>& ledger, const Job& job, int tile, Run run) {
  const int digit = threadIdx.x;
  unsigned place = 0;
  if (tile == 0) place = sum_of_lower_digits(digit < DIGITS ? job.totals[digit] : 0, ledger.warp_sums);
  if (digit < DIGITS) {
    if (tile > 0) place = look_back(job.board, tile, digit, PASS);
    post(job.board, tile, digit, end_place(PASS) | (place + run.count));
    ledger.shifts[digit] = place - run.start;
  }
  __syncthreads();  // A thread stores keys that others placed, by shifts that others found.
}

}  // namespace radix
