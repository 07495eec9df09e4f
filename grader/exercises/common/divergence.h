/// @file
/// What kl_div and jsd share: rows of log-probabilities, and sums of terms of the form weight * (log a - log b).
#pragma once

#include <pmpp/exercise.h>

#include <cmath>

#include "planted.h"

namespace pmpp {

/// How many terms count in a `sparse` case.
inline constexpr double SPARSE_TERMS = 700;

/// The lowest log-probability in any input. Its exponential is still a normal float.
inline constexpr double LOWEST_LOG = -60;

/// Replaces each row of scores by its log-softmax, or by its softmax if `logarithms` is false.
inline void normalize_rows(Trial& t, const Array<Bf16>& scores, Index cols, bool logarithms) {
  t.parallel(scores.size / cols, [&](Index row) {
    Bf16* values = &scores[row * cols];
    double sum = 0;
    for (Index c = 0; c < cols; ++c) sum += std::exp(values[c]);
    const double log_sum = std::log(sum);
    for (Index c = 0; c < cols; ++c) {
      const double logarithm = std::fmax(values[c] - log_sum, LOWEST_LOG);
      values[c] = logarithms ? logarithm : std::exp(logarithm);
    }
  });
}

/// Scores whose softmax is fairly even, or spans some twenty orders of magnitude if the case says `peaked`.
inline Fill scores(Trial& t) { return normal(0, t.has("peaked") ? 10 : 1); }

/// A sum of terms, with what it takes to bound its error in float32.
struct Divergence {
  double value = 0;
  double magnitude = 0;  ///< the sum of the terms' absolute values
  double parts = 0;      ///< the same if weight * log a and weight * log b are added up apart
  double error = 0;      ///< of the terms themselves
  Index terms = 0;       ///< those large enough to make a sum round

  /// The one term weight * (log_a - log_b), where the weight may have come from a fast exponential of log_a.
  static Divergence term(double weight, double log_a, double log_b) {
    const double value = weight * (log_a - log_b), magnitude = std::abs(value);
    const double parts = weight * (std::abs(log_a) + std::abs(log_b) + 2);
    const double error = (16 * parts + 4 * std::abs(log_a) * magnitude) * FLOAT_ROUNDING + 0x1p-120;
    return {value, magnitude, parts, error, parts > 0x1p-64 ? 1 : 0};
  }

  Divergence& operator+=(const Divergence& other) {
    value += other.value;
    magnitude += other.magnitude;
    parts += other.parts;
    error += other.error;
    terms += other.terms;
    return *this;
  }

  /// The sum divided by `divisor`, which may be applied before adding or after.
  Expected over(double divisor) const {
    // Adding the parts apart is honest too. Their roundings have random signs, so they grow as a square root.
    const double apart = 2 * std::sqrt(std::fmin(terms, 0x1p21)) * FLOAT_ROUNDING * parts;
    return {value / divisor, (float_sum(value, magnitude, terms + 1).tolerance + apart + error) / divisor};
  }
};

/// The sum of `term(index)` over the rows for which `counts(row)` holds.
template <class Counts, class Term>
Divergence sum_rows(Trial& t, Index rows, Index cols, const Counts& counts, const Term& term) {
  const auto sums = t.tabulate(rows, [&](Index row) {
    Divergence sum;
    if (!counts(row)) return sum;
    for (Index i = row * cols; i < (row + 1) * cols; ++i) sum += term(i);
    return sum;
  });
  Divergence total;
  for (const Divergence& sum : sums) total += sum;
  return total;
}

}  // namespace pmpp
