#include <pmpp/exercise.h>

#include "common/sums.h"

using namespace pmpp;

namespace {

/// Only every STRIDE-th prefix is stored: all of them, in double, would take twice the input's memory.
constexpr Index STRIDE = 32;
/// A scan may get a prefix by subtracting later elements from a longer one, and so take on their roundings.
constexpr Index LATER_TERMS = 64;

double sum(const Array<float>& x, Index first, Index end) {
  double total = 0;
  for (Index i = first; i < end; ++i) total += x[i];
  return total;
}

void trial(Trial& t) {
  const int n = t.size("n");
  const auto x = t.input<float>("x", {n}, terms(t, n, normal()));
  const auto y = t.output<float>("y", {n});
  t.solve(x, y, n);

  std::vector<double> before(n / STRIDE + 1);
  for (Index k = 0; k < n / STRIDE; ++k) before[k + 1] = before[k] + sum(x, k * STRIDE, (k + 1) * STRIDE);
  const bool exact = is_exact(t);
  t.expect(y, [&](Index i) {
    const double prefix = before[i / STRIDE] + sum(x, i - i % STRIDE, i + 1);
    const Index count = i + 1 + LATER_TERMS;  // their variance is 1, so this is also the sum of their squares
    return exact ? exactly(prefix) : signed_float_sum(prefix, static_cast<double>(count), count);
  });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "07-scan",
      .position = 1,
      .summary = "running totals of a vector",
      .parameters = "const float* x, float* y, int n",
      .cases = {.required = {"n=1", "n=7,whole", "n=33,whole", "n=67,fine", "n=257,whole", "n=1023", "n=1024", "n=1025",
                             "n=2048", "n=2049,whole", "n=4096", "n=20011,whole"},
                // In the last two, a tile of 1,024 or 2,048 cannot hold the totals that the last tiles need.
                .large = {"n=65537", "n=1051003,whole", "n=4200013,whole"},
                .gpu = {"n=16777259,whole", "n=268435456,whole"},
                .benchmark = {"n=262144", "n=524288", "n=1048576", "n=2097152", "n=4194304", "n=8388608", "n=16777216",
                              "n=33554432", "n=67108864", "n=134217728", "n=268435456"},
                .repeating = {"n"}},
      .goals = {{Measure::Parallel, 50000, "n=1051003,whole"},
                {Measure::OwnKernels, 0, "n=1051003,whole"},
                {Measure::WorkEfficient, 320, "n=1051003,whole"},
                {Measure::FewPasses, 5, "n=1051003,whole"},
                {Measure::Pace, 2300, "n=1051003,whole", "n=268435456,whole"}},
      .trial = trial,
      .limits = {{"n", 1, 268'435'456}},
      .broken_rule = [](const Trial& t) { return broken_sum_rule(t, "n"); },
  };
}
