/// @file
/// A row that a team of threads loads once and keeps in its registers, so that any number of passes over it cost one
/// trip to memory. Registers are the largest store on a multiprocessor: 256 kB. A row that is too long for one block is
/// split among several, which send each other their results.
#pragma once

#include "prefetch.cuh"
#include "status_word.cuh"
#include "team.cuh"

constexpr int SPLIT_HELD = 32;      // elements for each thread of a split row
constexpr int SPLIT_THREADS = 512;  // in each of its blocks, unless it needs more
constexpr int MOST_REDUCTIONS = 2;  // of one row

struct Rows {
  int count, cols;
  int ahead = 0;           ///< how many rows further on a split one prefetches
  Status* mail = nullptr;  ///< a message from each of its blocks for each reduction
};

/// The row of this thread's team. Each thread holds up to HELD packs of N elements. What does not fit even in a SPLIT
/// row, on a small GPU, is loaded again on every pass.
template <class T, int N, int HELD, bool SPLIT>
class HeldRow {
 public:
  static constexpr int WIDTH = N;
  static constexpr bool IS_SPLIT = SPLIT;

  __device__ HeldRow(const T* x, Rows rows)
      : x_(x),
        rows_(rows),
        start_(index() * rows.cols),
        packs_(index() < rows.count ? pieces(rows.cols - column(0), step()) : 0) {
#pragma unroll
    for (int k = 0; k < HELD; ++k) held_[k] = k < packs_ ? load_pack<N>(&x_[start_ + column(k)]) : Pack<T, N>{};
    // So few blocks fit on a multiprocessor that it would often have no load in flight.
    if (const int later = index() + rows.ahead; SPLIT && later < rows.count) {
      const int share = pieces(rows.cols, parts());
      prefetch_range(x + later * rows.cols, part() * share, min((part() + 1) * share, rows.cols));
    }
  }

  __device__ int index() const { return SPLIT ? blockIdx.y : team_row(); }

  /// Gives every thread the reduction of `term(element)` over the row. The whole block must call it.
  template <class Op, class Term>
  __device__ float reduce(Term term) {
    float value = Op::identity();
    for_each_pack([&](const Pack<T, N>& pack, int) {
#pragma unroll
      for (int i = 0; i < N; ++i) value = Op::merge(value, term(static_cast<float>(pack[i])));
    });
    value = team_reduce<Op>(value);
    return parts() > 1 ? merge_parts<Op>(value) : value;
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
  // A split row's blocks lie along x, and so start one after another.
  __device__ int parts() const { return SPLIT ? gridDim.x : 1; }
  __device__ int part() const { return SPLIT ? blockIdx.x : 0; }
  __device__ int step() const { return parts() * blockDim.x * N; }
  __device__ int column(int k) const { return (part() * blockDim.x + threadIdx.x) * N + k * step(); }

  template <class Visit>
  __device__ void for_each_pack(Visit visit) const {
    // Registers have no addresses: an array stays in them only if unrolling makes every index a constant.
#pragma unroll
    for (int k = 0; k < HELD; ++k) {
      if (k < packs_) visit(held_[k], column(k));
    }
#pragma unroll 1
    for (int k = HELD; SPLIT && k < packs_; ++k) visit(load_pack<N>(&x_[start_ + column(k)]), column(k));
  }

  // Blocks start in order, and a row has no more of them than can run at once. So those that it waits for will run.
  template <class Op>
  __device__ float merge_parts(float own) {
    Status* const mail = rows_.mail + (index() * MOST_REDUCTIONS + reductions_++) * parts();
    if (threadIdx.x == 0) post(&mail[part()], DELIVERED, own);
    const int lane = threadIdx.x % WARP;
    return warp_reduce<Op>(lane < parts() ? value_of<float>(await(&mail[lane])) : Op::identity());
  }

  const T* x_;
  Rows rows_;
  int start_;
  int packs_;  ///< that are this thread's
  int reductions_ = 0;
  Pack<T, N> held_[HELD];
};

/// Names a type as an argument.
template <class T>
struct Kind {
  using Type = T;
};

/// Calls `launch(kind, grid, block, rows)` with the Kind of HeldRow that suits these rows. A thread holds the bytes
/// of PACKS full packs however narrow its loads are, since it is bytes in flight that hide the memory's latency.
/// Packs do not straddle a multiple of `unit` elements.
template <class T, int PACKS, class Launch>
void with_held_rows(int count, int cols, int unit, Launch launch) {
  constexpr int ELEMENTS = PACKS * FULL_PACK<T>;
  with_pack_width<FULL_PACK<T>>(unit, [&](auto width) {
    if (cols <= MAX_THREADS * ELEMENTS) {
      const auto [blocks, block] = team_for_each_row(count, cols, ELEMENTS);
      return launch(Kind<HeldRow<T, width, ELEMENTS / width, false>>{}, blocks, block, Rows{count, cols});
    }
    const int wanted = pieces(cols, SPLIT_HELD);
    const int parts = std::min({pieces(wanted, SPLIT_THREADS), WARP, gpu_attribute(cudaDevAttrMultiProcessorCount)});
    const dim3 block(std::min(pieces(wanted, parts * WARP) * WARP, MAX_THREADS));
    const auto launch_with = [&](Status* mail) {
      const Rows rows = {count, cols, blocks_ahead(cols * sizeof(T)), mail};
      launch(Kind<HeldRow<T, width, SPLIT_HELD / width, true>>{}, dim3(parts, count), block, rows);
    };
    parts > 1 ? with_statuses(count * MOST_REDUCTIONS * parts, launch_with) : launch_with(nullptr);
  });
}
