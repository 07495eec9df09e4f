/// @file
/// Inputs and expected values for the exercises on sparse matrices. Whatever takes time is done inside
/// `Trial::parallel`, which is skipped when the grader only wants the sizes of a huge case.
#pragma once

#include <pmpp/exercise.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "rules.h"

namespace pmpp {

/// Multiplying by it permutes the remainders of any size that fits an int.
inline constexpr Index LARGE_PRIME = 2654435761;

/// Rows hold `mean` entries on average, or a hundredth of that in a case named `scarce`.
inline Index wide_entries_of(const Trial& t, Index rows) { return rows * t.size("mean") / (t.has("scarce") ? 100 : 1); }

/// The same for a case within its task's limits, where it fits an int.
inline int entries_of(const Trial& t, int rows) { return static_cast<int>(wide_entries_of(t, rows)); }

/// Makes inputs in one thread.
inline void generate(Trial& t, const std::function<void(Random&)>& make) {
  Random random(t.random().bits());
  t.parallel(1, [&](Index) { make(random); });
}

template <class T>
void shuffle(Random& random, T* items, Index count) {
  for (Index i = count - 1; i > 0; --i) std::swap(items[i], items[random.integer(0, i)]);
}

/// The relative lengths of the rows.
/// - `power_law`: the k-th longest has k^-0.75 of the longest's entries, but every eighth is empty.
/// - `lopsided`: one row has half of all entries, and the last has an eighth.
/// - `gaps`: the first tenth of the rows, the middle half and the last tenth are empty.
/// - `stencil`: all are equal.
inline std::vector<double> row_weights(const Trial& t, Random& random, Index rows) {
  std::vector<double> weights(rows, 1);
  if (t.has("stencil")) return weights;
  for (double& weight : weights) weight = random.uniform(0.01, 1.99);
  if (t.has("power_law")) {
    const Index first = random.integer(0, rows - 1);
    for (Index k = 1; k <= rows; ++k)
      weights[(first + k * LARGE_PRIME) % rows] = k % 8 == 0 ? 0 : std::pow(static_cast<double>(k), -0.75);
  }
  if (t.has("lopsided")) {
    weights[rows / 3] = static_cast<double>(rows) * 4 / 3;
    weights.back() = static_cast<double>(rows) / 3;
  }
  if (t.has("gaps")) {
    for (const auto& [first, count] :
         {std::pair(Index{0}, rows / 10), {rows / 4, rows / 2}, {rows - rows / 10, rows / 10}})
      std::fill_n(weights.begin() + first, count, 0);
  }
  return weights;
}

/// Shares `nnz` entries among the rows. Gives where each row starts, and then `nnz`.
inline std::vector<int> row_starts(const Trial& t, Random& random, int rows, int nnz) {
  std::vector<double> totals = row_weights(t, random, rows);
  std::partial_sum(totals.begin(), totals.end(), totals.begin());
  std::vector<int> starts(rows + 1);
  for (int r = 0; r < rows; ++r) starts[r + 1] = static_cast<int>(std::lround(totals[r] / totals.back() * nnz));
  return starts;
}

/// Gives each entry its row. They are in a random order, unless the case is named `sorted`.
inline Array<int> coo_rows(Trial& t, int rows, int nnz) {
  const auto row = t.input<int>("row", {nnz});
  generate(t, [&](Random& random) {
    const std::vector<int> starts = row_starts(t, random, rows, nnz);
    for (int r = 0; r < rows; ++r) std::fill(row.data + starts[r], row.data + starts[r + 1], r);
    if (!t.has("sorted")) shuffle(random, row.data, nnz);
  });
  return row;
}

/// The column that lies `offset` from the diagonal. It wraps round at the edges.
inline int off_diagonal(Index row, Index offset, Index cols) {
  return static_cast<int>(((row + offset) % cols + cols) % cols);
}

/// An array of factors. With `whole`, float adds up to 790,000 of their products exactly.
inline Array<float> matrix_values(Trial& t, const Shape& shape) {
  return t.input<float>("value", shape, t.has("whole") ? whole(1, 3) : normal());
}
inline Array<float> vector_values(Trial& t, int cols) {
  return t.input<float>("x", {cols}, t.has("whole") ? whole(1, 7) : normal());
}

/// One row of a matrix times a vector.
struct RowProduct {
  double sum = 0;
  double squares = 0;
  Index terms = 0;

  void add(double value, double x) {
    sum += value * x;
    squares += value * x * value * x;
    ++terms;
  }
  Expected expected(bool exact) const { return exact ? exactly(sum) : signed_float_sum(sum, squares, terms); }
};

/// The rules on a matrix's rows, whose number is the size `rows`. The task calls the number of its entries `entries`.
inline std::string broken_matrix_rule(const Trial& t, const std::string& rows, const Limit& entries) {
  const Index count = wide_entries_of(t, t.size(rows));
  // A generous estimate of the share of the entries that `row_weights` gives the longest row.
  const double height = t.size(rows);
  const double hub = t.has("lopsided") ? 0.5 : t.has("power_law") ? std::pow(height, -0.25) / 2 : 0;
  const double longest = static_cast<double>(count) * std::min(hub + 16 / height, 1.0);
  return first_broken(
      {at_most_one(t, {"power_law", "lopsided", "gaps", "stencil"}),
       must(count >= entries.least && count <= entries.most,
            entries.of + ", which is " + rows + " × mean" + (t.has("scarce") ? " / 100" : "") + ", is from " +
                std::to_string(entries.least) + " to " + std::to_string(entries.most)),
       must(!t.has("whole") || longest <= 790'000, "with whole, no row may risk having over 790,000 entries")});
}

}  // namespace pmpp
