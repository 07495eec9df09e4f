/// @file
/// Reduces each row of a matrix of floats to one result, with a team of threads for each row.
///
/// Beside what team.cuh asks of a reduction, `Op` has `add(value, pack, col)`, which takes in the pack that starts at
/// column `col`, and `result(value)`. Each thread meets its packs from left to right.
#pragma once

#include "team.cuh"

// Elements for each thread: enough to pay for the shuffles at the end. It has them all in flight at once.
constexpr int ROW_BATCH = 3 * FULL_PACK<float>;

template <class Op, int N, class Result>
__global__ void __launch_bounds__(MAX_THREADS) reduce_each_row(const float* x, Result* out, int rows, int cols) {
  const int row = team_row();
  auto value = Op::identity();
  in_batches<ROW_BATCH / N>(
      threadIdx.x * N, row < rows ? cols : 0, blockDim.x * N,
      [&](int col) { return load_streaming<N>(&x[row * cols + col]); },
      [&](Pack<float, N> pack, int col) { value = Op::add(value, pack, col); });
  value = team_reduce<Op>(value);
  if (threadIdx.x == 0 && row < rows) out[row] = Op::result(value);
}

template <class Op, class Result>
void reduce_rows(const float* x, Result* out, int rows, int cols) {
  with_pack_width<FULL_PACK<float>>(cols, [&](auto width) {
    const auto [blocks, block] = team_for_each_row(rows, cols, ROW_BATCH);
    reduce_each_row<Op, width><<<blocks, block>>>(x, out, rows, cols);
  });
}

/// Makes a row reduction of one whose value is simply a float like the elements.
template <class Op>
struct OfElements : Op {
  template <int N>
  static __device__ float add(float value, Pack<float, N> pack, int /*col*/) {
    for (float element : pack.items) value = Op::merge(value, element);
    return value;
  }
  static __device__ float result(float value) { return value; }
};
