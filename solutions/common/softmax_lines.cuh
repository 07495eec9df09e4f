/// @file
/// Softmax along any axis, for float or half, with each line loaded once and kept in registers until it is written.
#pragma once

#include "exp_sum.cuh"
#include "held_row.cuh"
#include "prefetch.cuh"
#include "softmax_any_columns.cuh"

constexpr int ROW_HELD = 4;      // packs for each thread, when lines are contiguous
constexpr int COLUMN_WIDTH = 4;  // neighbouring lines for each thread, when they are not

/// How a block covers lines that are not contiguous. Threads side by side take neighbouring lines, so loads coalesce,
/// and DOWN threads take turns down each line. Each holds HELD of its elements.
template <int ACROSS_, int DOWN_, int HELD_>
struct Layout {
  static constexpr int ACROSS = ACROSS_, DOWN = DOWN_, HELD = HELD_;
  static constexpr int THREADS = ACROSS * DOWN, LENGTH = DOWN * HELD;
  /// Blocks on a multiprocessor. This caps a thread's registers at twice the values that it holds.
  static constexpr int BLOCKS = 65536 / (THREADS * 2 * HELD * COLUMN_WIDTH);
};
using Shortest = Layout<64, 2, 8>;
using Short = Layout<32, 8, 8>;
using Long = Layout<16, 16, 8>;
using Longest = Layout<8, 32, 16>;

/// Lines of one element, which is its own maximum. There is nothing to reduce.
template <class T>
__global__ void softmax_singles(const T* x, T* y, int n) {
  constexpr int N = FULL_PACK<T>;
  const auto share = [](float value) { return quick_exp(value - value); };  // NOLINT(misc-redundant-expression)
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * N;
  if (first + N <= n) {
    auto pack = load_pack<N>(&x[first]);
    for (T& element : pack.items) element = share(element);
    store_pack(&y[first], pack);
  } else {
    for (int i = first; i < n; ++i) y[i] = share(x[i]);
  }
}

/// Lines that are contiguous: a team for each.
template <class Row, class T>
__global__ void __launch_bounds__(MAX_THREADS) softmax_rows(const T* x, T* y, Rows rows) {
  Row row(x, rows);
  const float top = row.template reduce<Max>([](float value) { return value; });
  const float scale = 1.0f / row.template reduce<Sum>([=](float value) { return quick_exp(value - top); });
  row.write(y, [=](float value) { return quick_exp(value - top) * scale; });
}

/// Replaces each thread's summaries of its N lines by those of all the threads with its threadIdx.x.
template <class L, int N>
__device__ void merge_down_block(ExpSum::Value (&lines)[N]) {
  constexpr int WARP_DOWN = pieces(WARP, L::ACROSS), PARTS = L::DOWN / WARP_DOWN;
  __shared__ ExpSum::Value parts[PARTS][N * L::ACROSS];

  // Within each warp.
#pragma unroll
  for (int i = 0; i < N; ++i) {
    for (int distance = L::ACROSS; distance < WARP; distance *= 2)
      lines[i] = ExpSum::merge(lines[i], shuffle_xor(lines[i], distance));
    if (threadIdx.y % WARP_DOWN == 0) parts[threadIdx.y / WARP_DOWN][i * L::ACROSS + threadIdx.x] = lines[i];
  }
  __syncthreads();  // A line's parts come from several warps.

  // Between warps, with one thread for each line.
  for (int line = threadIdx.y * L::ACROSS + threadIdx.x; line < N * L::ACROSS; line += L::THREADS) {
    ExpSum::Value total = ExpSum::identity();
    for (const auto& part : parts) total.top = fmaxf(total.top, part[line].top);
    for (const auto& part : parts) total.sum += part[line].sum * quick_exp(part[line].top - total.top);
    parts[0][line] = total;
  }
  __syncthreads();  // No thread may read a line's total before it is written.
  for (int i = 0; i < N; ++i) lines[i] = parts[0][i * L::ACROSS + threadIdx.x];
}

/// Lines whose elements are `inner` apart. A thread has a share of N neighbouring ones.
template <class T, class L>
__global__ void __launch_bounds__(L::THREADS, L::BLOCKS)
    softmax_columns(const T* x, T* y, int lines, int dim, int inner, int ahead) {
  constexpr int N = COLUMN_WIDTH, HELD = L::HELD;
  const auto depth = [](int k) -> int { return k * L::DOWN + threadIdx.y; };
  const int line = (blockIdx.x * L::ACROSS + threadIdx.x) * N;
  const int start = line < lines ? line_start(line, dim, inner) : 0;
  const int end = line < lines ? dim : 0;  // Spare threads stay for the barriers.

  // Load.
  Pack<T, N> loaded[HELD];
#pragma unroll
  for (int k = 0; k < HELD; ++k) {
    for (T& element : loaded[k].items) element = -INFINITY;
    if (depth(k) < end) loaded[k] = load_pack<N>(&x[start + depth(k) * inner]);
  }

  // With so few blocks, a multiprocessor would often have no load in flight.
  if constexpr (L::BLOCKS <= 2) {
    const int later = (blockIdx.x + ahead) * L::ACROSS * N;
    for (int d = threadIdx.y * L::ACROSS + threadIdx.x; later < lines && d < dim; d += L::THREADS)
      prefetch(&x[line_start(later, dim, inner) + d * inner]);
  }

  // Take exponentials against the thread's own maximum, so that they need not wait for the block's.
  float own_top[N], powers[HELD][N];
  ExpSum::Value total[N];
#pragma unroll
  for (int i = 0; i < N; ++i) {
    total[i] = ExpSum::identity();
#pragma unroll
    for (int k = 0; k < HELD; ++k) total[i].top = fmaxf(total[i].top, loaded[k][i]);
    own_top[i] = total[i].top;
#pragma unroll
    for (int k = 0; k < HELD; ++k) {
      powers[k][i] = quick_exp(static_cast<float>(loaded[k][i]) - own_top[i]);
      total[i].sum += powers[k][i];
    }
  }
  merge_down_block<L>(total);

  // Store. A thread overwrites only what it alone reads, so y may be x.
  float scale[N];
  for (int i = 0; i < N; ++i) scale[i] = __fdividef(quick_exp(own_top[i] - total[i].top), total[i].sum);
#pragma unroll
  for (int k = 0; k < HELD; ++k) {
    Pack<T, N> pack;
    for (int i = 0; i < N; ++i) pack[i] = powers[k][i] * scale[i];
    if (depth(k) < end) store_pack(&y[start + depth(k) * inner], pack);
  }
}

template <class L, class T>
void launch_columns(const T* x, T* y, int lines, int dim, int inner) {
  const int blocks = pieces(lines / COLUMN_WIDTH, L::ACROSS);
  const int ahead = blocks_ahead(L::ACROSS * L::LENGTH * COLUMN_WIDTH * sizeof(T));
  softmax_columns<T, L><<<blocks, dim3(L::ACROSS, L::DOWN)>>>(x, y, lines, dim, inner, ahead);
}

template <class T>
void softmax(const T* x, T* y, int outer, int dim, int inner) {
  if (dim == 1) {
    constexpr int THREADS = 256;
    softmax_singles<<<pieces(outer * inner, THREADS * FULL_PACK<T>), THREADS>>>(x, y, outer * inner);
  } else if (inner == 1) {
    with_held_rows<T, ROW_HELD>(outer, dim, dim, [&](auto kind, dim3 grid, dim3 block, Rows all) {
      softmax_rows<typename decltype(kind)::Type><<<grid, block>>>(x, y, all);
    });
  } else if (inner % COLUMN_WIDTH != 0 || inner < WARP || dim <= Shortest::LENGTH / 2 || dim > Longest::LENGTH) {
    any_columns::launch(x, y, outer, dim, inner);
  } else if (dim <= Shortest::LENGTH) {
    launch_columns<Shortest>(x, y, outer * inner, dim, inner);
  } else if (dim <= Short::LENGTH) {
    launch_columns<Short>(x, y, outer * inner, dim, inner);
  } else if (dim <= Long::LENGTH) {
    launch_columns<Long>(x, y, outer * inner, dim, inner);
  } else {
    launch_columns<Longest>(x, y, outer * inner, dim, inner);
  }
}
