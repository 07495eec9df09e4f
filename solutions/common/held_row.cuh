/// @file
/// A row that a team of threads loads once and keeps in its registers, so that any number of passes over it cost one
/// trip to memory. Registers are the largest store on a multiprocessor: 256 kB. A row that is too long for one block is
/// split among several, which send each other their results.
#pragma once

#include "prefetch.cuh"
#include "row_packing.cuh"
#include "status_word.cuh"

constexpr int SPLIT_HELD = 8;       // packs for each thread of a split row
constexpr int SPLIT_THREADS = 256;  // in each of its blocks, unless it needs more
constexpr int MOST_REDUCTIONS = 2;  // of one row

struct Rows {
  int count, cols;
  int ahead = 0;           ///< how many rows further on a split one prefetches
  Status* mail = nullptr;  ///< a message from each of its blocks for each reduction
};

/// The row of this thread's team. Each thread holds up to ELEMENTS of it in packs, and up to two from its ragged ends.
/// What does not fit even in a SPLIT row, on a small GPU, is loaded again on every pass.
template <class T, class P, int ELEMENTS, bool SPLIT>
class HeldRow {
 public:
  static constexpr bool IS_SPLIT = SPLIT;

  __device__ HeldRow(const T* x, Rows rows)
      : x_(x),
        rows_(rows),
        start_(index() * rows.cols),
        cols_(index() < rows.count ? rows.cols : 0),
        middle_(middle_of<P>(start_, cols_)),
        packs_(pieces(middle_.end - column(0), step())) {
#pragma unroll
    for (int k = 0; k < HELD; ++k) held_[k] = k < packs_ ? load<N>(column(k)) : Pack<T, N>{};
    if (has_left()) left_ = load<1>(thread());
    if (has_right()) right_ = load<1>(middle_.end + thread());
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
    for_each_pack([&](auto pack, int) {
#pragma unroll
      for (int i = 0; i < pack.SIZE; ++i) value = Op::merge(value, term(static_cast<float>(pack[i])));
    });
    value = team_reduce<Op>(value);
    return parts() > 1 ? merge_parts<Op>(value) : value;
  }

  /// Writes `change(pack, col)` to the same place in `y`. A thread overwrites only what it alone reads, so y may be x.
  /// A ragged row's packs may start at any column, so `change` gets them in packs of one.
  template <class Change>
  __device__ void write_packs(T* y, Change change) const {
    for_each_pack([&](auto pack, int col) {
      if constexpr (P::RAGGED) {
#pragma unroll
        for (int i = 0; i < pack.SIZE; ++i) pack[i] = change(Pack<T, 1>{pack[i]}, col + i)[0];
      } else {
        pack = change(pack, col);
      }
      store_pack(&y[start_ + col], pack);
    });
  }

  /// The same, for a change that takes one element and does not depend on its column.
  template <class Change>
  __device__ void write(T* y, Change change) const {
    write_packs(y, [&](auto pack, int) {
#pragma unroll
      for (int i = 0; i < pack.SIZE; ++i) pack[i] = change(static_cast<float>(pack[i]));
      return pack;
    });
  }

 private:
  static constexpr int N = P::WIDTH, HELD = ELEMENTS / N;

  // A split row's blocks lie along x, and so start one after another.
  __device__ int parts() const { return SPLIT ? gridDim.x : 1; }
  __device__ int part() const { return SPLIT ? blockIdx.x : 0; }
  __device__ int step() const { return parts() * blockDim.x * N; }
  __device__ int thread() const { return part() * blockDim.x + threadIdx.x; }
  __device__ int column(int k) const { return middle_.begin + thread() * N + k * step(); }
  __device__ bool has_left() const { return P::RAGGED && thread() < middle_.begin; }
  __device__ bool has_right() const { return P::RAGGED && middle_.end + thread() < cols_; }

  // The loads of a short row's threads share sectors, so they go through the L1 cache.
  template <int COUNT>
  __device__ Pack<T, COUNT> load(int col) const {
    if constexpr (N == 1) return {x_[start_ + col]};
    return load_pack<COUNT>(&x_[start_ + col]);
  }

  template <class Visit>
  __device__ void for_each_pack(Visit visit) const {
    // Registers have no addresses: an array stays in them only if unrolling makes every index a constant.
#pragma unroll
    for (int k = 0; k < HELD; ++k) {
      if (k < packs_) visit(held_[k], column(k));
    }
#pragma unroll 1
    for (int k = HELD; SPLIT && k < packs_; ++k) visit(load<N>(column(k)), column(k));
    if (has_left()) visit(left_, thread());
    if (has_right()) visit(right_, middle_.end + thread());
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
  int start_, cols_;
  Middle middle_;
  int packs_;  ///< that are this thread's
  int reductions_ = 0;
  Pack<T, N> held_[HELD];
  Pack<T, 1> left_ = {}, right_ = {};
};

/// Names a type as an argument.
template <class T>
struct Kind {
  using Type = T;
};

template <class T, class P, class Launch>
void launch_split_rows(int count, int cols, Launch launch) {
  constexpr int ELEMENTS = SPLIT_HELD * P::WIDTH;
  const int wanted = pieces(cols, ELEMENTS);
  const int most = wanted <= MAX_THREADS ? 1 : WARP;  // One block, if it will do, waits for no other.
  const int parts = std::min({pieces(wanted, SPLIT_THREADS), most, gpu_attribute(cudaDevAttrMultiProcessorCount)});
  const dim3 block(std::min(pieces(wanted, parts * WARP) * WARP, MAX_THREADS));
  const auto launch_with = [&](Status* mail) {
    const Rows rows = {count, cols, blocks_ahead(cols * sizeof(T)), mail};
    launch(Kind<HeldRow<T, P, ELEMENTS, true>>{}, dim3(parts, count), block, rows);
  };
  parts > 1 ? with_statuses(count * MOST_REDUCTIONS * parts, launch_with) : launch_with(nullptr);
}

/// Calls `launch(kind, grid, block, rows)` with the Kind of HeldRow that suits these rows. A thread holds up to
/// PACKS packs. Those given to `write_packs` do not straddle a multiple of `unit` elements.
template <class T, int PACKS, class Launch>
void with_held_rows(int count, int cols, int unit, Launch launch) {
  constexpr int ELEMENTS = PACKS * FULL_PACK<T>;
  with_packing<T>(cols, unit, [&](auto packing) {
    using P = decltype(packing);
    if constexpr (P::WIDTH > 1) {
      if (cols > MAX_THREADS * ELEMENTS) return launch_split_rows<T, P>(count, cols, launch);
    }
    const auto [blocks, block] = P::teams(count, cols, ELEMENTS);
    launch(Kind<HeldRow<T, P, P::share(ELEMENTS), false>>{}, blocks, block, Rows{count, cols});
  });
}
