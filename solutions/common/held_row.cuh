/// @file
/// A row that a team of threads loads once and keeps in its registers, so that any number of passes over it cost one
/// trip to memory. Registers are the largest store on a multiprocessor: 256 kB.
#pragma once

#include "team.cuh"

/// The row of this thread's team in a launch from `team_for_each_row`. Each thread holds up to HELD packs of N
/// elements. What does not fit, in a very long row, is loaded again on every pass.
template <class T, int N, int HELD>
class HeldRow {
 public:
  __device__ HeldRow(const T* x, int rows, int cols)
      : x_(x), start_(team_row() * cols), cols_(team_row() < rows ? cols : 0) {
#pragma unroll
    for (int k = 0; k < HELD; ++k) held_[k] = column(k) < cols_ ? load_pack<N>(&x_[start_ + column(k)]) : Pack<T, N>{};
  }

  /// Gives every thread the reduction of `term(element)` over the row. The whole block must call it.
  template <class Op, class Term>
  __device__ float reduce(Term term) const {
    float value = Op::identity();
    for_each_pack([&](const Pack<T, N>& pack, int) {
#pragma unroll
      for (int i = 0; i < N; ++i) value = Op::merge(value, term(static_cast<float>(pack[i])));
    });
    return team_reduce<Op>(value);
  }

  /// Writes `change(pack, col)` to the same place in `y`. A thread overwrites only what it alone reads, so y may be x.
  template <class Change>
  __device__ void write_packs(T* y, Change change) const {
    for_each_pack([&](const Pack<T, N>& pack, int col) { store_pack(&y[start_ + col], change(pack, col)); });
  }

  /// The same, for a change that takes one element and does not depend on its column.
  template <class Change>
  __device__ void write(T* y, Change change) const {
    write_packs(y, [&](Pack<T, N> pack, int) {
#pragma unroll
      for (int i = 0; i < N; ++i) pack[i] = change(static_cast<float>(pack[i]));
      return pack;
    });
  }

 private:
  static __device__ int column(int k) { return (k * blockDim.x + threadIdx.x) * N; }

  template <class Visit>
  __device__ void for_each_pack(Visit visit) const {
    // Registers have no addresses: an array stays in them only if unrolling makes every index a constant.
#pragma unroll
    for (int k = 0; k < HELD; ++k) {
      if (column(k) < cols_) visit(held_[k], column(k));
    }
#pragma unroll 1
    for (int col = column(HELD); col < cols_; col += blockDim.x * N) visit(load_pack<N>(&x_[start_ + col]), col);
  }

  const T* x_;
  int start_;
  int cols_;
  Pack<T, N> held_[HELD];
};
