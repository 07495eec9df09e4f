/// @file
/// What attention and decode share: their kinds of input, and a softmax-weighted mean with its tolerance.
#pragma once

#include <pmpp/exercise.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "rules.h"

namespace pmpp {

/// The inputs that the words of a case ask for. With no word, all are normal, and so are the scores.
///
/// - `peaked`: scores spread four times as widely, so that a few keys decide each output.
/// - `high`, `low`: the first elements of a query and a key add 1,000 to every score, or take it away.
/// - `rising`: they add from 0 to 120 along the keys, so that every tile has a new maximum.
/// - `flat`: every score is 0, and each value has one element, so that few keys count in an output. Two such elements
///   overflow a half.
struct AttentionInputs {
  Index keys, dim;
  bool peaked, low, shifted, rising, flat;

  AttentionInputs(const Trial& t, Index key_count)
      : keys(key_count),
        dim(t.size("dim")),
        peaked(t.has("peaked")),
        low(t.has("low")),
        shifted(low || t.has("high")),
        rising(t.has("rising")),
        flat(t.has("flat")) {}

  double query(Random& random, Index i) const {
    if ((shifted || rising) && i % dim == 0) return (low ? -10 : 10) * std::sqrt(dim);
    return flat ? 0 : random.normal(0, peaked ? 4 : 1);
  }
  double key(Random& random, Index i) const {
    const Index row = i / dim % keys;
    if (shifted && i % dim == 0) return 100;
    return rising && i % dim == 0 ? 12 * double(row) / double(keys) : random.normal();
  }
  double value(Random& random, Index i) const {
    if (!flat) return random.normal();
    return i / dim % keys % dim == i % dim ? random.uniform(40000, 60000) : 0;
  }
};

inline std::vector<double> row_of(const Array<Half>& array, Index row, Index dim) {
  return {array.data + row * dim, array.data + (row + 1) * dim};
}

/// One query's answer to the keys and values that it has been shown so far.
class Attended {
 public:
  Attended(const AttentionInputs& inputs, std::vector<double> query)
      : inputs_(inputs), query_(std::move(query)), columns_(inputs.dim) {}

  void add(const std::vector<double>& key, const std::vector<double>& value) {
    double score = 0, magnitude = 0;
    for (Index d = 0; d < inputs_.dim; ++d) {
      score += query_[d] * key[d];
      magnitude += std::abs(query_[d] * key[d]);
    }
    // A query may be scaled and rounded to half first. In a term that all keys share, that error cancels.
    const double unshared = magnitude - (inputs_.shifted ? std::abs(query_[0] * key[0]) : 0);
    const double root = std::sqrt(inputs_.dim);
    const double score_error = (HALF_ROUNDING * unshared + double(inputs_.dim) * ERROR_PER_TERM * magnitude) / root;

    const double top = std::max(top_, score / root);
    const double shrink = std::exp(top_ - top), weight = std::exp(score / root - top);
    const double doubt = weight * (std::expm1(score_error) + HALF_ROUNDING);  // The weight is rounded to half too.
    top_ = top;
    sum_ = sum_ * shrink + weight;
    doubt_ = doubt_ * shrink + doubt;
    ++count_;
    for (Index d = 0; d < inputs_.dim; ++d) {
      Column& column = columns_[d];
      const double size = std::abs(value[d]);
      column = {column.sum * shrink + weight * value[d], column.magnitude * shrink + weight * size,
                column.doubt * shrink + doubt * size, column.unweighted + size};
    }
  }

  /// Each error may reach the numerator, the denominator or both.
  Expected operator[](Index d) const {
    const Column& column = columns_[d];
    const double mean = column.sum / sum_;
    const Index terms = inputs_.flat ? count_ / inputs_.dim + 1 : count_;  // Zeros and ones add without error.
    const double weighing = (column.doubt + doubt_ * std::abs(mean)) / sum_;
    const double adding = double(terms + 8) * ERROR_PER_TERM * (column.magnitude / sum_ + std::abs(mean));
    // A subnormal weight is off by half a step, however small it is.
    const double underflow = SMALLEST_HALF / 2 * column.unweighted;
    return {mean, weighing + adding + underflow + HALF_ROUNDING * std::abs(mean) + SMALLEST_HALF};
  }

 private:
  /// Tensor cores truncate each addition, and each group's total as well.
  static constexpr double ERROR_PER_TERM = 4 * FLOAT_ROUNDING;
  static constexpr double SMALLEST_HALF = 0x1p-24;

  /// Sums over one element of the values: times the weights, and of its size times the weights, their errors and 1.
  struct Column {
    double sum = 0, magnitude = 0, doubt = 0, unweighted = 0;
  };

  AttentionInputs inputs_;
  std::vector<double> query_;
  std::vector<Column> columns_;
  double top_ = -std::numeric_limits<double>::infinity(), sum_ = 0, doubt_ = 0;
  Index count_ = 0;
};

inline std::string broken_attention_rule(const Trial& t) {
  return at_most_one(t, {"peaked", "high", "low", "rising", "flat"});
}

}  // namespace pmpp
