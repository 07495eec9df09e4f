/// @file
/// A warp's stretch of an array, in registers. In each round, the lanes take 32 consecutive packs.
#pragma once

#include "../common/team.cuh"

/// Where this lane's pack of round `k` starts, in a stretch that starts at `first`.
template <int N>
__device__ int round_position(int first, int k) {
  return first + (k * WARP + threadIdx.x % WARP) * N;
}

/// Elements from `n` on are `filler`. Only the last stretch needs guards.
template <class T, int N, int PACKS>
__device__ void load_rounds(Pack<T, N> (&packs)[PACKS], const T* array, int first, int n, T filler) {
  if (first + PACKS * WARP * N <= n) {
#pragma unroll
    for (int k = 0; k < PACKS; ++k) packs[k] = load_pack<N>(&array[round_position<N>(first, k)]);
    return;
  }
#pragma unroll
  for (int k = 0; k < PACKS; ++k) {
    const int position = round_position<N>(first, k);
    for (int i = 0; i < N; ++i) packs[k][i] = position + i < n ? array[position + i] : filler;
  }
}

/// Stores the elements that come before `n`.
template <class T, int N, int PACKS>
__device__ void store_rounds(const Pack<T, N> (&packs)[PACKS], T* array, int first, int n) {
  if (first + PACKS * WARP * N <= n) {
#pragma unroll
    for (int k = 0; k < PACKS; ++k) store_pack(&array[round_position<N>(first, k)], packs[k]);
    return;
  }
#pragma unroll
  for (int k = 0; k < PACKS; ++k) {
    const int position = round_position<N>(first, k);
    for (int i = 0; i < N; ++i) {
      if (position + i < n) array[position + i] = packs[k][i];
    }
  }
}
