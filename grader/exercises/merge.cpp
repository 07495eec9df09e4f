#include <pmpp/exercise.h>

#include "common/ordering.h"
#include "common/rules.h"

using namespace pmpp;

namespace {

/// With `a_first` or `b_first` the arrays do not overlap. With `clumps` they take turns to supply long stretches.
Fill keys(Trial& t, bool is_a) {
  if (t.has("awkward")) return awkward_keys();
  if (t.has("whole")) return whole(-2, 2);
  if (t.has(is_a ? "a_first" : "b_first")) return uniform(-3, -2);
  if (t.has("clumps")) {
    return
        [=](Random& random, Index) { return static_cast<double>(2 * random.integer(0, 3) + is_a) + random.uniform(); };
  }
  return uniform(-1, 1);
}

void trial(Trial& t) {
  const int m = t.size("m"), n = t.size("n");
  const auto a = t.input<float>("a", {m}, keys(t, true));
  const auto b = t.input<float>("b", {n}, keys(t, false));
  sort_keys(t, a.data, m);
  sort_keys(t, b.data, n);
  const auto out = t.output<float>("out", {m + n});
  t.solve(a, b, out, m, n);

  std::vector<float> merged(m + n);
  std::merge(a.data, a.data + m, b.data, b.data + n, merged.begin());
  t.expect(out, [&](Index i) { return exactly(merged[i]); });
}

std::string broken_rule(const Trial& t) { return at_most_one(t, {"awkward", "whole", "a_first", "b_first", "clumps"}); }

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "08-sorting",
      .position = 1,
      .summary = "merge two sorted vectors",
      .parameters = "const float* a, const float* b, float* out, int m, int n",
      .cases = {.required = {"m=1,n=1", "m=3,n=4", "m=0,n=5", "m=5,n=0", "m=0,n=0", "m=19,n=14,whole",
                             "m=101,n=156,awkward", "m=1024,n=1024", "m=1,n=4096", "m=4099,n=2",
                             "m=2503,n=3001,a_first", "m=3001,n=2503,b_first", "m=5003,n=7001,whole",
                             "m=9001,n=5003,awkward", "m=10007,n=12007,clumps"},
                .large = {"m=100003,n=1009", "m=1048583,n=1048573"},
                .gpu = {"m=16777259,n=1000003,awkward"},
                .benchmark = {"m=50000000,n=50000000"},
                .repeating = {"m", "n"}},
      .goals = {{Measure::Parallel, 150000, "m=1048583,n=1048573"},
                {Measure::OwnKernels, 0, "m=1048583,n=1048573"},
                {Measure::Coalesced, 3, "m=1048583,n=1048573"},
                {Measure::WorkEfficient, 320, "m=1048583,n=1048573"},
                {Measure::Pace, 1300, "m=1048583,n=1048573", "m=50000000,n=50000000"}},
      .trial = trial,
      .limits = {{"m", 0, 50'000'000}, {"n", 0, 50'000'000}},
      .broken_rule = broken_rule,
  };
}
