// Two ways for a warp to put its keys, row by row, where their digits belong in a tile. next[digit] is the place for
// the warp's next key with that digit, and put(i, place) puts the thread's key i there.
#pragma once

#include "sort_digits.cuh"

namespace radix {

constexpr int BATCH = 4;       // atomics that a thread has in flight
constexpr int FEW_DIGITS = 6;  // in a row of 32 keys, up to which matching is the faster way

/// Takes time in proportion to the largest number of lanes with one digit. Those lanes get their places in whatever
/// order the hardware serves them.
template <int PASS, int KEYS, class Put>
__device__ void place_by_atomics(const unsigned (&keys)[KEYS], unsigned* next, Put put) {
  static_assert(KEYS % BATCH == 0);
#pragma unroll
  for (int first = 0; first < KEYS; first += BATCH) {
    unsigned places[BATCH];
#pragma unroll
    for (int i = 0; i < BATCH; ++i) places[i] = atomicAdd(&next[digit_of(keys[first + i], PASS)], 1);
#pragma unroll
    for (int i = 0; i < BATCH; ++i) put(first + i, places[i]);
  }
}

__device__ inline unsigned lower_lanes() { return (1u << threadIdx.x % WARP) - 1; }

/// Takes time in proportion to the number of different digits in a row. Keys with the same digit keep their order.
template <int PASS, int KEYS, class Put>
__device__ void place_by_matching(const unsigned (&keys)[KEYS], unsigned* next, Put put) {
  const unsigned lower = lower_lanes(), higher = ~lower << 1;
#pragma unroll
  for (int i = 0; i < KEYS; ++i) {
    const unsigned digit = digit_of(keys[i], PASS), peers = __match_any_sync(ALL_LANES, digit);
    const unsigned place = next[digit] + __popc(peers & lower);
    __syncwarp();  // All the peers must have read next[digit] before the last of them advances it.
    if ((peers & higher) == 0) next[digit] = place + 1;
    put(i, place);
    __syncwarp();  // In the next row, another lane may read it.
  }
}

/// Whether the lanes hold so few different digits that matching is the faster way.
__device__ inline bool few_digits(unsigned digit) {
  const bool first_of_its_kind = (__match_any_sync(ALL_LANES, digit) & lower_lanes()) == 0;
  return __popc(__ballot_sync(ALL_LANES, first_of_its_kind)) <= FEW_DIGITS;
}

/// Matches if it must be `careful`. Otherwise the warp takes its first row as a sample of the rest.
template <int PASS, int KEYS, class Put>
__device__ void place_keys(const unsigned (&keys)[KEYS], unsigned* next, bool careful, Put put) {
  if (careful || few_digits(digit_of(keys[0], PASS))) {
    place_by_matching<PASS>(keys, next, put);
  } else {
    place_by_atomics<PASS>(keys, next, put);
  }
}

}  // namespace radix
