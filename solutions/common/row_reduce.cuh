/// @file
/// Reduces each row of a matrix of floats to one result, with a team of threads for each row.
///
/// Beside what team.cuh asks of a reduction, `Op` has `add(value, pack, col)`, which takes in the pack that starts at
/// column `col`, `padding()`, an element that changes nothing, and `result(value)`. Each thread meets its packs from
/// left to right.
#pragma once

#include "row_packing.cuh"

// Elements for each thread: enough to pay for the shuffles at the end. It has them all in flight at once.
constexpr int ROW_BATCH = 3 * FULL_PACK<float>;

// If a load and its use had one guard, the compiler would put them side by side, and wait for each load in turn.
template <class Op, int N>
__device__ Pack<float, N> load_or_pad(const float* x, int at, bool inside) {
  Pack<float, N> pack;
  for (float& element : pack.items) element = Op::padding();
  if (inside) pack = load_streaming<N>(&x[at]);
  return pack;
}

template <class Op, class P, class Result>
__global__ void __launch_bounds__(MAX_THREADS) reduce_each_row(const float* x, Result* out, int rows, int cols) {
  constexpr int N = P::WIDTH, PACKS = P::share(ROW_BATCH) / N;
  const int row = team_row(), start = row * cols, end = row < rows ? cols : 0, step = blockDim.x * N;
  const Middle middle = middle_of<P>(start, end);
  const int left = threadIdx.x, right = middle.end + threadIdx.x;
  const auto left_end = load_or_pad<Op, 1>(x, start + left, P::RAGGED && left < middle.begin);
  const auto right_end = load_or_pad<Op, 1>(x, start + right, P::RAGGED && right < end);

  auto value = Op::identity();
#pragma unroll 1
  for (int first = middle.begin + threadIdx.x * N; first < middle.end; first += PACKS * step) {
    Pack<float, N> packs[PACKS];
#pragma unroll
    for (int k = 0; k < PACKS; ++k)
      packs[k] = load_or_pad<Op, N>(x, start + first + k * step, first + k * step < middle.end);
#pragma unroll
    for (int k = 0; k < PACKS; ++k) value = Op::add(value, packs[k], first + k * step);
  }
  if constexpr (P::RAGGED) value = Op::merge(Op::add(Op::identity(), left_end, left), Op::add(value, right_end, right));
  value = team_reduce<Op>(value);
  if (threadIdx.x == 0 && row < rows) out[row] = Op::result(value);
}

template <class Op, class Result>
void reduce_rows(const float* x, Result* out, int rows, int cols) {
  with_packing<float>(cols, cols, [&](auto packing) {
    // Where a warp would need a second batch, that is quicker than a second warp and a barrier.
    const auto [blocks, block] = packing.teams(rows, cols, cols <= WARP * ROW_BATCH ? ROW_BATCH : 2 * ROW_BATCH);
    reduce_each_row<Op, decltype(packing)><<<blocks, block>>>(x, out, rows, cols);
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
