/// @file
/// Radix selection among keys that a block holds in its registers.
#pragma once

#include "../common/look_back.cuh"
#include "sort_digits.cuh"

constexpr int MAX_K = 256;
constexpr int HELD = 16;  // keys for each thread

/// The chosen keys in no order, and the position that came with each.
struct Chosen {
  unsigned keys[MAX_K];
  int positions[MAX_K];
};

/// The top digits of the k-th largest key, and how many keys have larger ones and the same ones.
struct Cut {
  unsigned digits, mask;
  int larger, same;
};

/// Adds one digit to the cut, from the counts of that digit. Every warp works it out, which saves a barrier.
__device__ inline Cut narrow(Cut cut, const int* counts, int pass, int k) {
  constexpr int EACH = radix::DIGITS / WARP;
  const int lowest = radix::DIGITS - EACH * (threadIdx.x % WARP + 1);  // Lane 0 has the highest digits.
  const auto own = *reinterpret_cast<const Pack<int, EACH>*>(&counts[lowest]);
  int sum = 0, total;
  for (int count : own.items) sum += count;
  int above = cut.larger + sum_of_lower_lanes(sum, total);
  const int owner = __ffs(__ballot_sync(ALL_LANES, above + sum >= k)) - 1;

  int digit = 0, larger = 0, same = 0;
#pragma unroll
  for (int i = EACH - 1; i >= 0; --i) {
    if (above < k) digit = lowest + i, larger = above, same = own[i];
    above += own[i];
  }
  const auto from_owner = [=](int value) { return __shfl_sync(ALL_LANES, value, owner); };
  const int shift = pass * radix::BITS;
  return {cut.digits | static_cast<unsigned>(from_owner(digit)) << shift, ~0u << shift, from_owner(larger),
          from_owner(same)};
}

/// Chooses the k largest of the block's keys, of which at least k are not 0. The whole block must call it.
template <class Position>
__device__ void choose(const unsigned (&keys)[HELD], Position position_of, int k, Chosen& chosen) {
  __shared__ Pack<int, radix::DIGITS / WARP> memory[radix::PASSES * WARP];
  __shared__ int larger_seen, same_seen;
  for (int i = threadIdx.x; i < radix::PASSES * WARP; i += blockDim.x) memory[i] = {};
  if (threadIdx.x == 0) larger_seen = same_seen = 0;
  __syncthreads();  // No thread may add to a counter before it is cleared.

  Cut cut = {0, 0, 0, 0};
#pragma unroll 1
  for (int pass = radix::PASSES - 1; pass >= 0 && cut.larger + cut.same != k; --pass) {
    int* const counts = reinterpret_cast<int*>(memory) + pass * radix::DIGITS;
#pragma unroll
    for (unsigned key : keys) {
      if ((key & cut.mask) == cut.digits) atomicAdd(&counts[radix::digit_of(key, pass)], 1);
    }
    __syncthreads();  // No counter may be read while others still add to it.
    cut = narrow(cut, counts, pass, k);
  }

  // Keys above the cut are sure of a slot. If the rest do not fit, they are all equal, and any of them will do.
#pragma unroll
  for (int i = 0; i < HELD; ++i) {
    if (keys[i] < cut.digits) continue;
    const bool larger = (keys[i] & cut.mask) > cut.digits;
    const int slot = larger ? atomicAdd(&larger_seen, 1) : cut.larger + atomicAdd(&same_seen, 1);
    if (slot < k) chosen.keys[slot] = keys[i], chosen.positions[slot] = position_of(i);
  }
  __syncthreads();  // A thread reads what others have chosen.
}
