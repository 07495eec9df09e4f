/// @file
/// The tolerance of a sum whose terms have errors of their own, as those of a gradient do.
#pragma once

#include <pmpp/exercise.h>

#include <cmath>

namespace pmpp {

/// A sum of inexact values, each times a factor. The factors must have random signs, so that the errors add up
/// as a random walk. Four times its length covers the worst case up to 16 terms, and the errors are bounds already.
struct WeightedSum {
  double sum = 0, squares = 0, squared_errors = 0;
  Index terms = 0;

  void add(double factor, Expected value) {
    const double term = factor * value.value, error = factor * value.tolerance;
    sum += term;
    squares += term * term;
    squared_errors += error * error;
    ++terms;
  }
  Expected over(double divisor) const {
    return {sum / divisor, (signed_float_sum(sum, squares, terms).tolerance + 4 * std::sqrt(squared_errors)) / divisor};
  }
};

}  // namespace pmpp
