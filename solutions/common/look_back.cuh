/// @file
/// How a block learns the sum of all that comes before its tile, while the blocks before it are still at work.
#pragma once

#include "status_word.cuh"
#include "team.cuh"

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
///
/// In a tile where the sum `restarts`, `own_sum` counts from there, and later tiles need look no further back.
template <class T>
__device__ T look_back(Status* statuses, int tile, T own_sum, bool restarts = false) {
  const int lane = threadIdx.x % WARP;
  if (lane == 0) post(&statuses[tile], restarts ? SUM_FROM_START : OWN_SUM, own_sum);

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
  if (lane == 0 && !restarts) post(&statuses[tile], SUM_FROM_START, before + own_sum);
  return before;
}

/// Returns the sum of all warps before this one, in this block and in earlier ones. The whole block must call it, once.
template <int WARPS, class T>
__device__ T sum_before_warp(Status* statuses, T warp_sum) {
  __shared__ T of_warp[WARPS];
  const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
  if (lane == 0) of_warp[warp] = warp_sum;
  __syncthreads();  // Warp 0 must not read a warp's sum before it is written.

  // Replace each warp's sum by the sum of all that comes before it.
  if (warp == 0) {
    T tile_sum;
    const T lower_warps = sum_of_lower_lanes(lane < WARPS ? of_warp[lane] : T{}, tile_sum);
    const T lower_tiles = look_back(statuses, blockIdx.x, tile_sum);
    if (lane < WARPS) of_warp[lane] = lower_tiles + lower_warps;
  }
  __syncthreads();  // No warp may read its place before warp 0 has filled it.
  return of_warp[warp];
}
