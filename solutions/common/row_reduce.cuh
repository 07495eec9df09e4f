/// @file
/// Reduces each row of a matrix of floats to one result, with a team of threads for each row.
///
/// Beside what team.cuh asks of a reduction, `Op` has `add(value, pack, col)`, which takes in the pack that starts at
/// column `col`, `padding()`, an element that changes nothing, and `result(value)`. Each thread meets its packs from
/// left to right.
#pragma once

#include "team.cuh"

// Elements for each thread: enough to pay for the shuffles at the end. It has them all in flight at once.
constexpr int ROW_BATCH = 3 * FULL_PACK<float>;

template <class Op, int N, class Result>
__global__ void __launch_bounds__(MAX_THREADS) reduce_each_row(const float* x, Result* out, int rows, int cols) {
  const int row = team_row();
  auto value = Op::identity();
  constexpr int PACKS = ROW_BATCH / N;
  const int end = row < rows ? cols : 0, step = blockDim.x * N;
#pragma unroll 1
  for (int first = threadIdx.x * N; first < end; first += PACKS * step) {
    // If a load and its use had one guard, the compiler would put them side by side, and wait for each load in turn.
    Pack<float, N> packs[PACKS];
#pragma unroll
    for (int k = 0; k < PACKS; ++k) {
      for (float& element : packs[k].items) element = Op::padding();
      if (first + k * step < end) packs[k] = load_streaming<N>(&x[row * cols + first + k * step]);
    }
#pragma unroll
    for (int k = 0; k < PACKS; ++k) value = Op::add(value, packs[k], first + k * step);
  }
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
  static __device__ float padding() { return Op::identity(); }
  static __device__ float result(float value) { return value; }
};
