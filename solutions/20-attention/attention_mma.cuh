// Attention for every GPU but Hopper. A warp keeps 16 queries, their scores and their sums in registers.
// Values arrive by cp.async while the scores are computed, and the next keys while the values are used.
#pragma once

#include "../common/mma.cuh"
#include "attention_rows.cuh"

namespace ampere {

constexpr int WARPS = 4, THREADS = WARPS * WARP;
constexpr int TILE = WARPS * SIDE;  // queries for a block, and keys for a step
constexpr int CHUNK = FULL_PACK<half>;

/// One chunk of padding puts the eight rows that ldmatrix reads together in different banks.
template <int DIM>
using Tile = half[TILE][DIM + CHUNK];

/// Starts to fill a tile from row `first` of a head, with zeros beyond its last.
template <int DIM>
__device__ void start_tile(Tile<DIM>& tile, const half* head, int first, int tokens) {
#pragma unroll
  for (int done = 0; done < TILE * DIM; done += THREADS * CHUNK) {
    const int y = (done + threadIdx.x * CHUNK) / DIM, x = threadIdx.x * CHUNK % DIM;
    const bool inside = first + y < tokens;
    start_copy<16>(&tile[y][x], head + (inside ? (first + y) * DIM + x : 0), inside);
  }
  close_copy_group();
}

/// Waits until everyone's part of the latest tile has arrived. By then no one still reads the other tile.
__device__ inline void await_tile() {
  wait_for_copy_groups<0>();
  __syncthreads();
}

template <int DIM>
__global__ void __launch_bounds__(THREADS)
    attend(const half* q, const half* k, const half* v, half* out, Sequence sequence) {
  constexpr int PARTS = DIM / SIDE;
  __shared__ __align__(16) Tile<DIM> keys, values;
  const int tokens = sequence.tokens, head = blockIdx.y * tokens * DIM;
  const int first = (gridDim.x - 1 - blockIdx.x) * TILE;  // The last queries see the most keys, so they start first.
  const int top = threadIdx.x / WARP * SIDE, row = threadIdx.x % SIDE, col = threadIdx.x % WARP / SIDE * CHUNK;
  const int stop = sequence.keys_of(first + TILE - 1);

  start_tile<DIM>(values, q + head, first, tokens);
  start_tile<DIM>(keys, k + head, 0, tokens);
  await_tile();
  unsigned queries[PARTS][4];
#pragma unroll
  for (int part = 0; part < PARTS; ++part) load_fragment(queries[part], &values[top + row][part * SIDE + col]);

  TileSoftmax<DIM> softmax;
  float sums[DIM / 2] = {};
  for (int start = 0; start < stop; start += TILE) {
    await_tile();
    start_tile<DIM>(values, v + head, start, tokens);
    float scores[TILE / 2] = {};
#pragma unroll
    for (int i = 0; i < PARTS * TILE / SIDE; ++i) {
      const int part = i / (TILE / SIDE), key = i % (TILE / SIDE) * SIDE;
      unsigned right[4];
      load_fragment(right, &keys[key + row][part * SIDE + col]);
      mma(&scores[key / 2], queries[part], right[0], right[2]);
      mma(&scores[key / 2 + 4], queries[part], right[1], right[3]);
    }
    sequence.mask(scores, first + top, start);
    unsigned weights[TILE / 4];
    if (softmax.weigh(scores, weights, start == 0)) softmax.rescale(sums);

    await_tile();
    if (start + TILE < stop) start_tile<DIM>(keys, k + head, start + TILE, tokens);
#pragma unroll
    for (int i = 0; i < PARTS * TILE / SIDE; ++i) {
      const int part = i % PARTS, key = i / PARTS * SIDE;
      unsigned right[4];
      load_fragment_transposed(right, &values[key + row][part * SIDE + col]);
      mma(&sums[8 * part], &weights[key / 4], right[0], right[1]);
      mma(&sums[8 * part + 4], &weights[key / 4], right[2], right[3]);
    }
  }
  store_means<DIM>(sums, softmax, out + head, first + top, tokens);
}

template <int DIM>
void launch(const half* q, const half* k, const half* v, half* out, int heads, Sequence sequence) {
  attend<DIM><<<dim3(pieces(sequence.tokens, TILE), heads), THREADS>>>(q, k, v, out, sequence);
}

}  // namespace ampere
