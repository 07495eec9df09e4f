// One warp's walk along a cache, for up to 16 heads at once. Keys and values go from memory to registers, 16 bytes at a
// time, and from there to mma. That is not the order in which mma expects the columns. But a dot product may take its
// terms in any order, so long as queries and keys agree, and the output's columns can be sorted out at the end.
#pragma once

#include "../common/mma.cuh"
#include "../common/tile_softmax.cuh"

constexpr int CHUNK = FULL_PACK<half>;
using Chunk = Pack<unsigned>;  // eight halves, in pairs

/// Of some rows: TileSoftmax's `top`, the sum of their weights, and the sum of weight times value.
template <int DIM>
struct Summary {
  Pack<float> sums[DIM / 4];
  float top, total;
};

struct Cache {
  const half *keys, *values;
  int capacity, length;
};

__device__ inline Chunk load_chunk(const half* from) {
  return load_streaming<4>(reinterpret_cast<const unsigned*>(from));
}

/// 16 rows, of which a lane has two: lane / 4, and the one eight lower. The lanes of a quad take chunks in turn.
template <int DIM>
struct Rows {
  static constexpr int PARTS = DIM / (QUAD * CHUNK);
  Chunk chunks[2][PARTS];

  /// Rows from `count` on repeat the last.
  __device__ void load(const half* matrix, int first, int count) {
    const int lane = threadIdx.x % WARP;
#pragma unroll
    for (int side = 0; side < 2; ++side) {
      const half* row = matrix + min(first + lane / QUAD + side * LOWER_ROW, count - 1) * DIM + lane % QUAD * CHUNK;
#pragma unroll
      for (int part = 0; part < PARTS; ++part) chunks[side][part] = load_chunk(row + part * QUAD * CHUNK);
    }
  }
};

template <int DIM>
__device__ void add_scores(float (&scores)[8], const Rows<DIM>& queries, const Rows<DIM>& keys) {
#pragma unroll
  for (int i = 0; i < DIM / SIDE; ++i) {
    const int part = i / 2, word = i % 2 * 2;
    const Chunk &upper = queries.chunks[0][part], &lower = queries.chunks[1][part];
    const unsigned left[] = {upper[word], lower[word], upper[word + 1], lower[word + 1]};
#pragma unroll
    for (int side = 0; side < 2; ++side)
      mma(&scores[4 * side], left, keys.chunks[side][part][word], keys.chunks[side][part][word + 1]);
  }
}

/// 16 values, of which a lane has the four whose weights it holds. The eight quads take chunks in turn.
template <int DIM>
struct Values {
  static constexpr int SPAN = WARP / QUAD * CHUNK, PARTS = DIM / SPAN;
  Chunk chunks[4][PARTS];

  static __device__ int row_of(int i) { return threadIdx.x % QUAD * 2 + i % 2 + i / 2 * LOWER_ROW; }

  __device__ void load(const half* matrix, int first, int count) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const half* row = matrix + min(first + row_of(i), count - 1) * DIM + threadIdx.x % WARP / QUAD * CHUNK;
#pragma unroll
      for (int part = 0; part < PARTS; ++part) chunks[i][part] = load_chunk(row + part * SPAN);
    }
  }

  /// A weight of zero is not enough for a row that holds infinities.
  __device__ void clear_beyond(int count) {
#pragma unroll
    for (int i = 0; i < 4 * PARTS; ++i)
      if (row_of(i % 4) >= count) chunks[i % 4][i / 4] = {};
  }

  /// Product number i takes element i % 8 of each chunk, and pairs it with the same element of the next row.
  __device__ void add_to(float (&sums)[DIM / 2], const unsigned (&weights)[4]) const {
#pragma unroll
    for (int i = 0; i < DIM / CHUNK; ++i) {
      const int part = i / CHUNK, word = i % CHUNK / 2, halves = i % 2 ? 0x7632 : 0x5410;
      mma(&sums[4 * i], weights, __byte_perm(chunks[0][part][word], chunks[1][part][word], halves),
          __byte_perm(chunks[2][part][word], chunks[3][part][word], halves));
    }
  }

  /// The column of the output that a lane's sum number i belongs to.
  static __device__ int column_of(int i) {
    return i / 4 / CHUNK * SPAN + (threadIdx.x % QUAD * 2 + i % 2) * CHUNK + i / 4 % CHUNK;
  }
};

/// Summarises the tiles of 16 rows that start at `first`, `first + stride` and so on, for each of `heads` queries.
template <int DIM>
__device__ void walk(Summary<DIM>* summaries, const half* q, int heads, Cache cache, int first, int stride) {
  Rows<DIM> queries, keys;
  Values<DIM> values;
  // The first loads do not wait to learn the length.
  keys.load(cache.keys, first, cache.capacity);
  values.load(cache.values, first, cache.capacity);
  queries.load(q, 0, heads);

  TileSoftmax<DIM> softmax;
  float sums[DIM / 2] = {};
  for (int start = first; start < cache.length; start += stride) {
    // Registers are refilled as soon as they have been used, so loads are always in flight.
    const int left = cache.length - start;
    float scores[8] = {};
    add_scores(scores, queries, keys);
    if (left > stride) keys.load(cache.keys, start + stride, cache.length);
    if (left < SIDE) hide_beyond(scores, left, left), values.clear_beyond(left);
    unsigned weights[4];
    if (softmax.weigh(scores, weights, start == first)) softmax.rescale(sums);
    values.add_to(sums, weights);
    if (left > stride) values.load(cache.values, start + stride, cache.length);
  }

#pragma unroll
  for (int side = 0; side < 2; ++side) {
    const int head = threadIdx.x % WARP / QUAD + side * LOWER_ROW;
    const float total = softmax.row_total(side);
    if (head >= heads) continue;
    Summary<DIM>& summary = summaries[head];
    if (threadIdx.x % QUAD == 0) summary.top = softmax.top[side], summary.total = total;
#pragma unroll
    for (int i = 0; i < DIM / 2; ++i)
      if (side_of(i) == side) summary.sums[values.column_of(i) / 4][i / 4 % 4] = sums[i];
  }
}
