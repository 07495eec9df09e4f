/// @file
/// What logsumexp, log_softmax and the two softmaxes share: their inputs, and the exact log-sum-exp of each line.
#pragma once

#include <pmpp/exercise.h>

#include <algorithm>
#include <cmath>

#include "planted.h"
#include "rules.h"

namespace pmpp {

/// An outer x dim x inner array, seen as lines that run along `dim`. A matrix of rows has `inner` 1.
struct Lines {
  Index outer = 1, dim = 1, inner = 1;

  Index count() const { return outer * inner; }
  Index line_of(Index i) const { return i / (dim * inner) * inner + i % inner; }
  Index position_of(Index i) const { return i / inner % dim; }
  Index index(Index line, Index position) const { return (line / inner * dim + position) * inner + line % inner; }
};

/// Normal values, unless the case has one of the words below. Every line has a finite value.
inline Fill logits(Trial& t, Lines lines) {
  // One position in each line is special. The factor is a prime, so neighbouring lines differ.
  const auto special = [lines, start = t.random().integer(0, lines.dim - 1)](Index i) {
    return (start + lines.line_of(i) * 7919) % lines.dim;
  };
  // Odd lines stay near zero, so no one shift suits the whole array.
  if (t.has("high") || t.has("low")) {
    const double level = t.has("high") ? 9990 : -9990;
    return [=](Random& r, Index i) { return (lines.line_of(i) % 2 == 0 ? level : 0) + r.uniform(-10, 10); };
  }
  // Shifting by anything but the true maximum overflows.
  if (t.has("spike")) {
    return [=](Random& r, Index i) { return lines.position_of(i) == special(i) ? 1e4 : r.uniform(-1e4, 9e3); };
  }
  if (t.has("masked")) {
    return [=](Random& r, Index i) {
      const Index position = lines.position_of(i), first = special(i);
      return position < first || (position > first && r.chance(0.3)) ? -HUGE_VAL : r.normal();
    };
  }
  if (t.has("sparse")) {
    return [=](Random& r, Index i) { return is_planted(r, lines.position_of(i), lines.dim, 2000) ? 0 : -HUGE_VAL; };
  }
  if (t.has("flat")) return uniform(0, 0.25);
  return normal();
}

/// The log-sum-exp of each line, and how far float32 arithmetic may stray from it.
template <class T>
std::vector<Expected> log_sum_exps(Trial& t, const Array<T>& x, Lines lines) {
  return t.tabulate(lines.count(), [&](Index line) {
    const T* first = &x[lines.index(line, 0)];
    double top = -HUGE_VAL, sum = 0;
    Index terms = 0;
    for (Index d = 0; d < lines.dim; ++d) top = std::max(top, static_cast<double>(first[d * lines.inner]));
    if (std::isinf(top)) return exactly(top);
    for (Index d = 0; d < lines.dim; ++d) {
      const double value = first[d * lines.inner];
      sum += std::exp(value - top);
      terms += std::isfinite(value) ? 1 : 0;
    }
    // The sum's relative error is the logarithm's absolute one. The rest admits the fast exponential and logarithm,
    // and partial results that are kept as logarithms, which round at the scale of the answer.
    const double scale = std::abs(top) + std::log(sum);
    const double roundings = 64 + (8 + 2 * std::sqrt(terms)) * scale;
    return Expected{top + std::log(sum), float_sum(1, 1, terms).tolerance + roundings * FLOAT_ROUNDING};
  });
}

/// One element's log-softmax, given its line's log-sum-exp.
inline Expected log_probability(double x, Expected log_sum_exp) {
  if (std::isinf(x)) return exactly(x);
  return {x - log_sum_exp.value, log_sum_exp.tolerance + 8 * FLOAT_ROUNDING * std::abs(x)};
}

/// One element's softmax. A result too small for a normal float may be flushed to zero.
inline Expected probability(double x, Expected log_sum_exp) {
  if (std::isinf(x)) return exactly(0);
  const auto [logarithm, tolerance] = log_probability(x, log_sum_exp);
  const double value = std::exp(logarithm);
  return {value, value * tolerance + 0x1p-125};
}

inline std::string broken_logits_rule(const Trial& t) {
  return at_most_one(t, {"high", "low", "spike", "masked", "sparse", "flat"});
}

}  // namespace pmpp
