/// @file
/// Inputs and expected values for the exercises that slide a centred filter over an array with zeros all round it.
#pragma once

#include <pmpp/exercise.h>

#include <algorithm>
#include <cmath>

namespace pmpp {

/// Weights of either sign, with no symmetry. None is near 0, so a lost or misplaced term always shows.
inline Fill filter_weights() {
  return [](Random& random, Index) {
    const double size = random.uniform(0.5, 1.5);
    return random.chance(0.5) ? size : -size;
  };
}

/// For a sum of weighted standard normals, whose typical size is the root of their number. An FFT spreads its error
/// evenly, so the bound is the same for every output. The second part is for a serial sum's random walk of roundings.
inline double filter_tolerance(Index terms) {
  const double typical = std::sqrt(double(terms));
  return (512 + 16 * typical) * FLOAT_ROUNDING * typical;
}

/// The sum of `weights[j + radius] * line[at + j]`, over the j for which `at + j` is in [0, size).
inline double filtered(const float* line, Index size, Index at, const float* weights, Index radius) {
  double sum = 0;
  for (Index j = -std::min(radius, at); j <= std::min(radius, size - 1 - at); ++j)
    sum += double{weights[j + radius]} * line[at + j];
  return sum;
}

}  // namespace pmpp
