/// @file
/// What welford and groupnorm share. Both normalise runs of consecutive elements: a row, or a group of channels.
#pragma once

#include <pmpp/exercise.h>

#include <cmath>

#include "planted.h"
#include "rules.h"

namespace pmpp {

/// The usual 1e-5, except where the case is there to see that `eps` is used.
inline float variance_eps(Trial& t) {
  return t.has("narrow") ? static_cast<float>(t.random().uniform(1e-3, 1e-2)) : 1e-5F;
}

/// Runs of `length` normal values, unless the case has one of the words below.
inline Fill activations(Trial& t, Index length) {
  // In float, E[x^2] - E[x]^2 keeps about one digit of these variances.
  if (t.has("large_mean")) {
    return [length, spread = t.random().uniform(0.5, 2)](Random& r, Index i) {
      const Index sign = 1 - i / length % 3;
      return r.normal(1000 * spread * static_cast<double>(sign), spread);
    };
  }
  // Variances of about eps, and of zero.
  if (t.has("narrow")) return [length](Random& r, Index i) { return i / length % 3 == 1 ? 2 : r.normal(0, 0.05); };
  if (t.has("sparse")) {
    return [length](Random& r, Index i) { return !is_planted(r, i % length, length, 64) ? 0 : r.chance(0.5) ? 1 : -1; };
  }
  return normal();
}

/// How to normalise one run, and how far float32 arithmetic may stray in doing so.
struct Moments {
  double mean = 0;
  double scale = 0;        ///< 1 / sqrt(variance + eps)
  double mean_error = 0;   ///< after scaling
  double scale_error = 0;  ///< relative

  Expected normalize(double x, double weight, double bias) const {
    const double z = (x - mean) * scale;
    const double error = mean_error + std::abs(z) * scale_error;
    return {z * weight + bias, error * std::abs(weight) + 4 * FLOAT_ROUNDING * std::abs(bias)};
  }
};

inline std::vector<Moments> moments_of_runs(Trial& t, const Array<float>& x, Index length, double eps) {
  return t.tabulate(x.size / length, [&](Index run) {
    const float* values = &x[run * length];
    const auto n = static_cast<double>(length);
    double sum = 0, squares = 0;
    for (Index i = 0; i < length; ++i) sum += values[i];
    const double mean = sum / n;
    for (Index i = 0; i < length; ++i) squares += (values[i] - mean) * (values[i] - mean);
    const double spread = std::sqrt(squares / n), scale = 1 / std::sqrt(squares / n + eps);

    // The worst-case bound on a sum would excuse E[x^2] - E[x]^2. These roundings have random signs instead: a serial
    // mean strays by at most sqrt(n) / 3 of them in standard deviation, and we allow six times that. The terms in
    // `spread` and the last one admit sums taken about a sample of the run, which may be several deviations out.
    const double root = std::sqrt(n);
    const double mean_error = ((8 + 2 * root) * std::abs(mean) + (32 + 16 * root) * spread) * FLOAT_ROUNDING * scale;
    const double scale_error = mean_error + float_sum(1, 1, length).tolerance / 2 + (128 + 64 * root) * FLOAT_ROUNDING;
    return Moments{mean, scale, mean_error, scale_error};
  });
}

inline std::string broken_activations_rule(const Trial& t) {
  return at_most_one(t, {"large_mean", "narrow", "sparse"});
}

}  // namespace pmpp
