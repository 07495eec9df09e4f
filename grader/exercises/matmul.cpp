#include <pmpp/exercise.h>

#include "common/matrix_product.h"
#include "common/rules.h"

using namespace pmpp;

namespace {

// Tensor cores truncate: each addition may lose a whole last place, twice a rounding, and always in one direction.
// They add in groups and truncate each group's total as well, so this is twice that again.
constexpr double ERROR_PER_TERM = 4 * FLOAT_ROUNDING;
constexpr double SMALLEST_HALF = 0x1p-24;

void trial(Trial& t) {
  const int m = t.size("m"), n = t.size("n"), k = t.size("k");
  const bool exact = t.has("whole");
  Fill fill_a = uniform(t.has("signed") ? -1 : 0, 1), fill_b = fill_a;
  if (exact) {
    // Each sum climbs past 2048, where half starts to skip whole numbers, and then falls back to where it skips none.
    const auto largest = Index(60 / std::pow(k, 0.25));
    fill_a = whole(0, largest);
    fill_b = [=](Random& random, Index i) { return double(random.integer(0, largest) * (i / n < k / 2 ? 1 : -1)); };
  }
  const auto a = t.input<Half>("a", {m, k}, fill_a);
  const auto b = t.input<Half>("b", {k, n}, fill_b);
  const auto c = t.output<Half>("c", {m, n});
  t.solve(a, b, c, m, n, k);

  const auto a_floats = t.tabulate(a.size, [&](Index i) { return float(a[i]); });
  const auto b_floats = t.tabulate(b.size, [&](Index i) { return float(b[i]); });
  const Matrix left = row_major(a_floats.data(), m, k), right = row_major(b_floats.data(), k, n);
  const auto values = product(t, left, right);
  const auto rows = row_lengths(t, left), cols = row_lengths(t, transposed(right));
  t.expect(c, [&](Index i) {
    if (exact) return exactly(Half(values[i]));
    const double accumulating = k * ERROR_PER_TERM * rows[i / n] * cols[i % n];
    return Expected{values[i], accumulating + HALF_ROUNDING * std::abs(values[i]) + SMALLEST_HALF};
  });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "13-tensor-cores",
      .position = 1,
      .summary = "multiply half-precision matrices on the tensor cores",
      .parameters = "const half* a, const half* b, half* c, int m, int n, int k",
      .cases = {.required = {"m=16,n=16,k=16", "m=16,n=48,k=32,signed", "m=48,n=16,k=80,whole", "m=64,n=64,k=64",
                             "m=16,n=32,k=1040,whole", "m=32,n=512,k=32", "m=144,n=80,k=48,signed",
                             "m=128,n=128,k=128"},
                .large = {"m=64,n=1024,k=64", "m=272,n=304,k=176,whole", "m=256,n=256,k=256",
                          "m=65552,n=16,k=16,signed"},
                .gpu = {"m=16,n=65552,k=48,signed", "m=1296,n=1296,k=80,signed", "m=1552,n=1808,k=336,whole",
                        "m=2064,n=2096,k=1040,signed", "m=4096,n=5120,k=4096,whole"},
                .benchmark = {"m=1024,n=1024,k=1024", "m=2048,n=3072,k=2048", "m=4096,n=5120,k=4096"},
                .repeating = {"m", "n", "k"}},
      .goals = {{Measure::Parallel, 50000, "m=256,n=256,k=256"},
                {Measure::OwnKernels, 0, "m=256,n=256,k=256"},
                {Measure::TensorCores, 0.9, "m=256,n=256,k=256"},
                {Measure::Reuse, 56, "m=256,n=256,k=256"},
                {Measure::Pace, 4900, "m=256,n=256,k=256", "m=4096,n=5120,k=4096"}},
      .trial = trial,
      .operations = [](const Trial& t) { return 2.0 * t.size("m") * t.size("n") * t.size("k"); },
      .limits = {{"m", 16, 131'072, 16},
                 {"n", 16, 131'072, 16},
                 {"k", 16, 4096, 16},
                 {"m*k", 1, 20'971'520},
                 {"k*n", 1, 20'971'520},
                 {"m*n", 1, 20'971'520}},
      .broken_rule = [](const Trial& t) { return at_most_one(t, {"whole", "signed"}); },
  };
}
