// What a warp does with its 16 queries whichever instruction multiplies: it masks their scores and stores their means.
#pragma once

#include "../common/tile_softmax.cuh"

struct Sequence {
  int tokens;
  bool causal;

  /// How many keys a query sees.
  __host__ __device__ int keys_of(int query) const { return causal && query < tokens ? query + 1 : tokens; }

  /// Hides the keys that a warp's queries may not see. Few tiles have any.
  template <int N>
  __device__ void mask(float (&scores)[N], int first_query, int first_key) const {
    if (first_key + 2 * N <= keys_of(first_query)) return;
    const int query = first_query + threadIdx.x % WARP / QUAD;
    hide_beyond(scores, keys_of(query) - first_key, keys_of(query + LOWER_ROW) - first_key);
  }
};

/// Divides and stores the rows that exist. Neighbouring lanes swap a pair, so that each quad fills a whole sector.
template <int DIM>
__device__ void store_means(const float (&sums)[DIM / 2], const TileSoftmax<DIM>& softmax, half* head, int first_query,
                            int tokens) {
  const int lane = threadIdx.x % WARP, odd = lane % 2, col = odd * 8 + lane % QUAD / 2 * 4;
#pragma unroll
  for (int side = 0; side < 2; ++side) {
    const int query = first_query + lane / QUAD + side * LOWER_ROW;
    const float scale = __fdividef(1.0f, softmax.row_total(side));
#pragma unroll
    for (int part = 0; part < DIM / SIDE; ++part) {
      const float* from = &sums[8 * part + 2 * side];
      const unsigned left = round_pair(from[0] * scale, from[1] * scale);
      const unsigned right = round_pair(from[4] * scale, from[5] * scale);
      const unsigned other = __shfl_xor_sync(ALL_LANES, odd ? left : right, 1);
      const uint2 four = make_uint2(odd ? other : left, odd ? right : other);
      if (query < tokens) *reinterpret_cast<uint2*>(&head[query * DIM + part * SIDE + col]) = four;
    }
  }
}
