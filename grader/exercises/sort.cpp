#include <pmpp/exercise.h>

#include "common/ordering.h"
#include "common/rules.h"

using namespace pmpp;

namespace {

/// About sqrt(n) runs of normals. Each run's mean is one more than that of the run before.
Fill rising_runs(Index n) {
  Index length = 1;
  while (length * length < n) ++length;
  return [=](Random& random, Index i) {
    const Index run = i / length;
    return random.normal(static_cast<double>(run));
  };
}

Fill keys(Trial& t, Index n) {
  if (t.has("awkward")) return awkward_keys();
  if (t.has("uniform")) return uniform(-1, 1);
  if (t.has("whole")) return whole(-2, 2);
  if (t.has("equal")) return [key = t.random().normal()](Random&, Index) { return key; };
  if (t.has("descending")) return [=](Random& random, Index i) { return 0.5 * n - i - random.uniform(); };
  return rising_runs(n);
}

void trial(Trial& t) {
  const int n = t.size("n");
  const auto x = t.input<float>("x", {n}, keys(t, n));
  const auto y = t.output<float>("y", {n});
  t.solve(x, y, n);

  std::vector<float> sorted(x.data, x.data + n);
  sort_keys(t, sorted.data(), n);
  t.expect(y, [&](Index i) { return exactly(sorted[i]); });
}

std::string broken_rule(const Trial& t) {
  return at_most_one(t, {"awkward", "uniform", "whole", "equal", "descending"});
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "08-sorting",
      .position = 2,
      .summary = "sort a vector",
      .parameters = "const float* x, float* y, int n",
      .cases = {.required = {"n=1", "n=2,descending", "n=7,descending", "n=33,uniform", "n=101,awkward", "n=130,equal",
                             "n=257,descending", "n=1023", "n=1024", "n=1025", "n=1031,whole", "n=2048",
                             "n=2503,awkward"},
                .large = {"n=4096", "n=16411,awkward", "n=65539,uniform", "n=1000003,uniform"},
                .gpu = {"n=16777259,awkward"},
                .benchmark = {"n=100000", "n=500000", "n=1000000", "n=10000000", "n=100000000,uniform", "n=100000000"},
                .repeating = {"n"}},
      .goals = {{Measure::Parallel, 80000, "n=65539,uniform"},
                {Measure::OwnKernels, 0, "n=65539,uniform"},
                {Measure::WorkEfficient, 1800, "n=1000003,uniform"},
                {Measure::Pace, 30000, "n=1000003,uniform", "n=100000000,uniform"}},
      .trial = trial,
      .limits = {{"n", 1, 100'000'000}},
      .broken_rule = broken_rule,
  };
}
