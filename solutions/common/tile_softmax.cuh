/// @file
/// The online softmax of 16 queries, on scores that lie where the tensor cores leave them. A lane has parts of two
/// rows: its element i is in row lane / 4 + 8 * side_of(i), and in column i / 4 * 8 + lane % 4 * 2 + i % 2. Rounded in
/// pairs, the weights are a left operand as they stand, so nothing passes through shared memory.
#pragma once

#include <cuda_fp16.h>

#include <cfloat>

#include "exp_log.cuh"
#include "team.cuh"

constexpr int QUAD = 4;       // the lanes that share a row
constexpr int SIDE = 16;      // of a left operand
constexpr int LOWER_ROW = 8;  // how far a lane's second row lies below its first

__device__ constexpr int side_of(int i) { return i / 2 % 2; }

__device__ inline unsigned round_pair(float low, float high) {
  return same_bits<unsigned, __half2_raw>(__floats2half2_rn(low, high));
}

/// Takes all weight from the scores beyond the first `upper` columns of a lane's first row, and `lower` of its second.
template <int N>
__device__ void hide_beyond(float (&scores)[N], int upper, int lower) {
  const int col = threadIdx.x % QUAD * 2;
#pragma unroll
  for (int i = 0; i < N; ++i)
    if (i / 4 * 8 + i % 2 >= (side_of(i) ? lower : upper) - col) scores[i] = -INFINITY;
}

/// A weight is 2^(score * SCALE - top). Any `top` gives the same mean, so long as no weight overflows a half and the
/// largest is not tiny. So `top` is an earlier tile's maximum for as long as that serves, and most tiles need no
/// maximum, no shuffle and no rescaling.
template <int DIM>
struct TileSoftmax {
  static_assert(DIM == 64 || DIM == 128);
  static constexpr float SCALE = LOG2_E * (DIM == 64 ? 0.125f : 0.08838834764831845f);  // 1 / sqrt(DIM)
  static constexpr float MOST_WEIGHT = 32768;

  float top[2] = {-FLT_MAX, -FLT_MAX};
  float total[2] = {};  // of this lane's weights
  float shrink[2] = {};

  /// Turns scores into weights. If it returns true, the caller must `rescale` what the earlier weights added up to.
  /// The `first` tile has no earlier maximum to try.
  template <int N>
  __device__ bool weigh(const float (&scores)[N], unsigned (&weights)[N / 2], bool first) {
    float added[2];
    bool raised = first;
#pragma unroll 1
    for (;; raised = true) {
      if (raised) raise_top(scores);
#pragma unroll
      for (int i = 0; i < N; i += 2) {
        const int side = side_of(i);
        const float left = quick_exp2(scores[i] * SCALE - top[side]);
        const float right = quick_exp2(scores[i + 1] * SCALE - top[side]);
        added[side] = i < 4 ? left + right : added[side] + (left + right);
        weights[i / 2] = round_pair(left, right);
      }
      // No weight is larger than the sum of them all.
      if (raised || !__any_sync(ALL_LANES, added[0] + added[1] > MOST_WEIGHT)) break;
    }
    total[0] += added[0], total[1] += added[1];
    return raised;
  }

  template <int N>
  __device__ void rescale(float (&sums)[N]) const {
#pragma unroll
    for (int i = 0; i < N; ++i) sums[i] *= shrink[side_of(i)];
  }

  /// The sum of all a row's weights. The whole warp must call it.
  __device__ float row_total(int side) const { return warp_reduce<Sum>(total[side], QUAD); }

  template <int N>
  __device__ void raise_top(const float (&scores)[N]) {
    float most[2] = {-INFINITY, -INFINITY};
#pragma unroll
    for (int i = 0; i < N; ++i) most[side_of(i)] = fmaxf(most[side_of(i)], scores[i]);
#pragma unroll
    for (int side = 0; side < 2; ++side) {
      const float higher = fmaxf(top[side], warp_reduce<Max>(most[side], QUAD) * SCALE);
      shrink[side] = quick_exp2(top[side] - higher);
      total[side] *= shrink[side];
      top[side] = higher;
    }
  }
};
