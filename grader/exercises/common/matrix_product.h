/// @file
/// A matrix product in double, quick enough to give the expected values of the benchmark shapes.
#pragma once

#include <pmpp/exercise.h>

#include <algorithm>
#include <cmath>

namespace pmpp {

/// A view of an array as a matrix. Rows and columns start at any offsets, so a convolution's windows are one too.
struct Matrix {
  const float* data = nullptr;
  std::vector<Index> rows;
  std::vector<Index> cols;
  double operator()(Index row, Index col) const { return data[rows[row] + cols[col]]; }
};

/// One dimension of an array: how many steps it has, and how many elements each step skips.
struct Axis {
  Index count = 0;
  Index stride = 0;
};

/// The offset of every point of some axes, with the last axis running fastest.
inline std::vector<Index> offsets_along(std::initializer_list<Axis> axes) {
  std::vector<Index> offsets{0};
  for (const Axis& axis : axes) {
    std::vector<Index> finer(offsets.size() * axis.count);
    for (Index i = 0; i < std::ssize(finer); ++i) finer[i] = offsets[i / axis.count] + i % axis.count * axis.stride;
    offsets.swap(finer);
  }
  return offsets;
}

inline Matrix row_major(const float* data, Index rows, Index cols) {
  return {data, offsets_along({{rows, cols}}), offsets_along({{cols, 1}})};
}

inline Matrix transposed(const Matrix& matrix) { return {matrix.data, matrix.cols, matrix.rows}; }

/// The Euclidean length of each row. Two lengths multiplied bound the sum of a dot product's absolute terms.
inline std::vector<double> row_lengths(Trial& t, const Matrix& matrix) {
  return t.tabulate(std::ssize(matrix.rows), [&](Index row) {
    double squares = 0;
    for (Index col = 0; col < std::ssize(matrix.cols); ++col) squares += matrix(row, col) * matrix(row, col);
    return std::sqrt(squares);
  });
}

namespace product_detail {

// The tiling of chapter 3, on a CPU: a patch of sums fills the vector registers, and a block fits the cache.
constexpr Index LANES = 4, PATCH_ROWS = 4, PATCH_COLS = 3 * LANES;
constexpr Index BLOCK_ROWS = 32 * PATCH_ROWS, BLOCK_COLS = 32 * PATCH_COLS, BLOCK_DEPTH = 128;
typedef double Lanes __attribute__((vector_size(LANES * sizeof(double)), aligned(sizeof(double)), may_alias));

/// Copies rows in strips of `STRIP`, each in the order that `add_patch` reads it. The last strip repeats its last row.
template <Index STRIP>
void pack(const Matrix& from, Index top, Index rows, Index left, Index depth, double* to) {
  for (Index strip = 0; strip < rows; strip += STRIP) {
    const float* starts[STRIP];
    for (Index i = 0; i < STRIP; ++i) starts[i] = from.data + from.rows[top + std::min(strip + i, rows - 1)];
    for (Index p = 0; p < depth; ++p)
      for (const float* start : starts) *to++ = start[from.cols[left + p]];
  }
}

#if defined(__x86_64__)
__attribute__((target_clones("arch=x86-64-v3", "default")))
#endif
static void
add_patch(const double* a, const double* b, Index depth, double* sums, Index stride) {
  Lanes patch[PATCH_ROWS][PATCH_COLS / LANES] = {};
  for (Index p = 0; p < depth; ++p, a += PATCH_ROWS, b += PATCH_COLS)
    for (Index i = 0; i < PATCH_ROWS; ++i)
      for (Index j = 0; j < PATCH_COLS / LANES; ++j) patch[i][j] += a[i] * reinterpret_cast<const Lanes*>(b)[j];
  for (Index i = 0; i < PATCH_ROWS; ++i)
    for (Index j = 0; j < PATCH_COLS / LANES; ++j) reinterpret_cast<Lanes*>(sums + i * stride)[j] += patch[i][j];
}

}  // namespace product_detail

/// a · b, row-major.
inline std::vector<double> product(Trial& t, const Matrix& a, const Matrix& b) {
  using namespace product_detail;
  const Index m = std::ssize(a.rows), n = std::ssize(b.cols), k = std::ssize(a.cols);
  const Index across = (n + BLOCK_COLS - 1) / BLOCK_COLS, down = (m + BLOCK_ROWS - 1) / BLOCK_ROWS;
  const Matrix b_columns = transposed(b);
  std::vector<double> c(m * n);
  t.parallel(across * down, [&](Index block) {
    const Index top = block / across * BLOCK_ROWS, rows = std::min(BLOCK_ROWS, m - top);
    const Index left = block % across * BLOCK_COLS, cols = std::min(BLOCK_COLS, n - left);
    const Index height = rows + PATCH_ROWS, width = cols + PATCH_COLS, deepest = std::min(BLOCK_DEPTH, k);
    std::vector<double> a_strips(height * deepest), b_strips(width * deepest), sums(height * width);
    for (Index p = 0; p < k; p += BLOCK_DEPTH) {
      const Index depth = std::min(BLOCK_DEPTH, k - p);
      pack<PATCH_ROWS>(a, top, rows, p, depth, a_strips.data());
      pack<PATCH_COLS>(b_columns, left, cols, p, depth, b_strips.data());
      for (Index j = 0; j < cols; j += PATCH_COLS)
        for (Index i = 0; i < rows; i += PATCH_ROWS)
          add_patch(&a_strips[i * depth], &b_strips[j * depth], depth, &sums[i * width + j], width);
    }
    for (Index i = 0; i < rows; ++i) std::copy_n(&sums[i * width], cols, &c[(top + i) * n + left]);
  });
  return c;
}

}  // namespace pmpp
