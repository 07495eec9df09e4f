#include <pmpp/exercise.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "common/terms.h"

using namespace pmpp;

namespace {

constexpr double TURN = 2 * std::numbers::pi;
/// Twice the error that CUDA states for `__sinf` and `__cosf` within half a turn of 0.
constexpr double SINE_ERROR = 0x1p-20;
/// A phase is rounded in its products and sums, in 2π, and again where the hardware turns it back into turns.
constexpr double PHASE_ROUNDINGS = 8;

void trial(Trial& t) {
  const int m = t.size("m"), n = t.size("n");
  // Small phases have small errors, which leaves no room for a narrower type anywhere.
  const double highest = t.has("fine") ? 0.5 : 32;
  const auto samples = t.input<float>("samples", {m, 4}, uniform(-highest, highest));
  const auto mu = t.input<float>("mu", {m, 2}, normal());
  const auto voxels = t.input<float>("voxels", {n, 4}, uniform(-0.5, 0.5));
  const auto out = t.output<float>("out", {n, 2});
  t.solve(samples, mu, voxels, out, m, n);

  const auto sums = t.tabulate(n, [&](Index v) {
    std::complex<double> sum;
    for (Index s = 0; s < m; ++s) {
      double turns = 0;
      for (int axis = 0; axis < 3; ++axis) turns += double{samples[4 * s + axis]} * voxels[4 * v + axis];
      sum += std::complex<double>(mu[2 * s], mu[2 * s + 1]) * std::polar(1.0, TURN * turns);
    }
    return sum;
  });
  double magnitude = 0, squares = 0;
  for (Index i = 0; i < mu.size; ++i) {
    magnitude += std::abs(mu[i]);
    squares += double{mu[i]} * mu[i];
  }
  // The terms' errors take the random signs of mu, so many of them add up as a random walk does.
  const double exposed = std::min(magnitude, 4 * std::sqrt(squares));
  t.expect(out, [&](Index i) {
    const float* x = &voxels[i / 2 * 4];
    const double widest_phase = TURN * highest * (std::abs(x[0]) + std::abs(x[1]) + std::abs(x[2]));
    Expected part = signed_float_sum(i % 2 == 0 ? sums[i / 2].real() : sums[i / 2].imag(), squares, mu.size);
    part.tolerance += exposed * (SINE_ERROR + PHASE_ROUNDINGS * FLOAT_ROUNDING * widest_phase);
    return part;
  });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const std::string measured = "m=2048,n=2048", headline = "m=2048,n=262144";
  exercise = {
      .chapter = "18-science",
      .position = 1,
      .summary = "add up a scanner's waves at every voxel",
      .parameters = "const float4* samples, const float2* mu, const float4* voxels, float2* out, int m, int n",
      .cases = {.required = {"m=1,n=1", "m=3,n=5", "m=5,n=33,fine", "m=33,n=7", "m=2,n=1025", "m=1025,n=3",
                             "m=8209,n=2", "m=257,n=131"},
                .large = {"m=3,n=65539", measured},
                .gpu = {"m=131072,n=1031", "m=131,n=1000000"},
                .benchmark = {"m=2048,n=32768", headline},
                .repeating = {"n"}},
      .goals = {{Measure::Parallel, 400000, measured},
                {Measure::OwnKernels, 0, measured},
                {Measure::FewAtomics, 40, measured},
                cheap_terms(28, measured, 2048 * 2048,
                            "sinf and cosf are routines of dozens of instructions. The hardware has a sine and a "
                            "cosine of its own, and they are exact enough here."),
                {Measure::Pace, 900, measured, headline}},
      .trial = trial,
      .operations = [](const Trial& t) { return 16.0 * t.size("m") * t.size("n"); },
      .limits = {{"m", 1, 131'072}, {"n", 1, 1'000'000}, {"m*n", 1, 536'870'912}},
  };
}
