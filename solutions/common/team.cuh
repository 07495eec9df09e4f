/// @file
/// Teams of threads that reduce their values to one. A team is the threads of a block that share threadIdx.y. It is
/// either a power of two lanes within one warp, or a whole block of whole warps.
///
/// A reduction is a type with a `Value`, an `identity()` and a commutative `merge(a, b)`.
#pragma once

#include <algorithm>
#include <cmath>

#include "pack.cuh"

constexpr int WARP = 32;
constexpr int MAX_THREADS = 1024;
constexpr unsigned ALL_LANES = 0xffffffff;

struct Sum {
  using Value = float;
  static __device__ float identity() { return 0.0f; }
  static __device__ float merge(float a, float b) { return a + b; }
};

struct Max {
  using Value = float;
  static __device__ float identity() { return -INFINITY; }
  static __device__ float merge(float a, float b) { return fmaxf(a, b); }
};

/// __shfl_xor_sync for a value of any number of words.
template <class T>
__device__ T shuffle_xor(T value, int distance) {
  auto words = same_bits<Pack<unsigned, sizeof(T) / sizeof(unsigned)>>(value);
  for (unsigned& word : words.items) word = __shfl_xor_sync(ALL_LANES, word, distance);
  return same_bits<T>(words);
}

/// Gives every lane the result for its group of `lanes` neighbours. The whole warp must call it.
template <class Op>
__device__ typename Op::Value warp_reduce(typename Op::Value value, int lanes = WARP) {
#pragma unroll
  for (int distance = 1; distance < WARP; distance *= 2) {
    if (distance < lanes) value = Op::merge(value, shuffle_xor(value, distance));
  }
  return value;
}

/// Gives every thread the result for its team. The whole block must call it.
template <class Op>
__device__ typename Op::Value team_reduce(typename Op::Value value) {
  __shared__ typename Op::Value of_warp[MAX_THREADS / WARP];
  value = warp_reduce<Op>(value, blockDim.x);
  if (blockDim.x <= WARP) return value;

  const int lane = threadIdx.x % WARP;
  if (lane == 0) of_warp[threadIdx.x / WARP] = value;
  __syncthreads();  // No thread may read a warp's result before that warp has written it.
  value = lane < blockDim.x / WARP ? of_warp[lane] : Op::identity();
  __syncthreads();  // The next call must not overwrite a result that is still to be read.
  return warp_reduce<Op>(value);
}

constexpr int power_of_two_from(int least) { return least <= 1 ? 1 : 2 * power_of_two_from(pieces(least, 2)); }

struct TeamLaunch {
  int blocks;
  dim3 block;
};

/// One team for each of `rows` rows, just large enough that no thread has over `per_thread` of the row's `packs`, if a
/// block can be that large. Small teams share a block.
inline TeamLaunch team_for_each_row(int rows, int packs, int per_thread) {
  constexpr int SHARED_BLOCK = 128;
  const int wanted = pieces(packs, per_thread);
  if (wanted > WARP) return {rows, dim3(std::min(pieces(wanted, WARP) * WARP, MAX_THREADS))};
  const int lanes = power_of_two_from(wanted), teams = SHARED_BLOCK / lanes;
  return {pieces(rows, teams), dim3(lanes, teams)};
}

/// The row of this thread's team. The last block may have teams past the last row, which must still join in shuffles.
__device__ inline int team_row() { return blockIdx.x * blockDim.y + threadIdx.y; }
