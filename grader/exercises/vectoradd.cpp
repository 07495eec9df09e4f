#include <pmpp/exercise.h>

using namespace pmpp;

namespace {

void trial(Trial& t) {
  const int n = t.size("n");
  const auto a = t.input<Half>("a", {n}, normal());
  const auto b = t.input<Half>("b", {n}, normal());
  const auto c = t.output<Half>("c", {n});
  t.solve(a, b, c, n);
  // Adding in half, float or double and rounding to half all give the same bits.
  t.expect(c, [&](Index i) { return exactly(Half(a[i] + b[i])); });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "01-data-parallelism",
      .position = 1,
      .summary = "add two vectors",
      .parameters = "const half* a, const half* b, half* c, int n",
      .cases = {.required = {"n=1", "n=7", "n=33", "n=257", "n=1025", "n=16129", "n=16384", "n=16641"},
                .large = {"n=65536", "n=262144", "n=1048583"},
                .gpu = {"n=16777259"},
                .benchmark = {"n=1048576", "n=4194304", "n=16777216", "n=67108864", "n=268435456"},
                .repeating = {"n"}},
      .goals = {{Measure::Parallel, 1500, "n=262144"},
                {Measure::OwnKernels, 0, "n=262144"},
                {Measure::Coalesced, 1.5, "n=262144"},
                {Measure::Pace, 1800, "n=1048583", "n=268435456"}},
      .trial = trial,
      .limits = {{"n", 1, 268'435'456}},
  };
}
