#include <pmpp/exercise.h>

#include <algorithm>

#include "common/rules.h"

using namespace pmpp;

namespace {

/// The maximum of each run of this many elements is stored, so that a long window takes few steps.
constexpr Index RUN = 16;

/// A `rising` window's maximum is its last element and a `falling` one's its first. Both stay below 0.
Fill signal(const Trial& t, int n) {
  if (t.has("rising")) return [=](Random& random, Index i) { return double(i - n) - random.uniform(0, 0.5); };
  if (t.has("falling")) return [](Random& random, Index i) { return double(-1 - i) - random.uniform(0, 0.5); };
  return normal();
}

void trial(Trial& t) {
  const int n = t.size("n"), window = t.size("window");
  const auto x = t.input<float>("x", {n}, signal(t, n));
  const auto out = t.output<float>("out", {n});
  t.solve(x, out, n, window);

  const auto runs = t.tabulate(n / RUN, [&](Index k) { return *std::max_element(&x[k * RUN], &x[k * RUN] + RUN); });
  t.expect(out, [&](Index first) {
    const Index end = std::min<Index>(first + window, n);
    float best = x[first];
    for (Index i = first; i < end;) {
      const bool whole_run = i % RUN == 0 && i + RUN <= end;
      best = std::max(best, whole_run ? runs[i / RUN] : x[i]);
      i += whole_run ? RUN : 1;
    }
    return exactly(best);
  });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "22-debugging",
      .position = 2,
      .summary = "repair the barriers of a sliding maximum",
      .parameters = "const float* x, float* out, int n, int window",
      .cases = {.required = {"n=1,window=1", "n=7,window=2,falling", "n=33,window=256,rising", "n=257,window=5",
                             "n=1025,window=1", "n=1792,window=33,rising", "n=1793,window=64,falling",
                             "n=2049,window=129", "n=4099,window=256,rising", "n=5003,window=255"},
                .large = {"n=100003,window=200"},
                .gpu = {"n=16777259,window=256"},
                .benchmark = {"n=16777216,window=9", "n=67108864,window=200"},
                .repeating = {"n"}},
      .goals = {{Measure::Parallel, 20000, "n=100003,window=200"},
                {Measure::OwnKernels, 0, "n=100003,window=200"},
                {Measure::WorkEfficient, 300, "n=100003,window=200"},
                {Measure::Pace, 900, "n=100003,window=200", "n=67108864,window=200"}},
      .trial = trial,
      .limits = {{"n", 1, 67'108'864}, {"window", 1, 256}},
      .broken_rule = [](const Trial& t) { return at_most_one(t, {"rising", "falling"}); },
  };
}
