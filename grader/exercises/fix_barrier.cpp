#include <pmpp/exercise.h>

#include <algorithm>
#include <cmath>

#include "common/rules.h"

using namespace pmpp;

namespace {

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

  // Cut x into runs as long as a window. Then each window is the end of one run, and perhaps the start of the next.
  std::vector<float> maxima(n);
  t.parallel_runs((Index{n} + window - 1) / window, [&](Index first_run, Index end_run) {
    for (Index start = first_run * window; start < end_run * window; start += window) {
      const Index end = std::min<Index>(start + window, n);
      float best = -HUGE_VALF;
      for (Index i = end - 1; i >= start; --i) maxima[i] = best = std::max(best, x[i]);
      best = -HUGE_VALF;
      for (Index i = start + 1; i < end; ++i) {
        if (i + window <= n) best = std::max(best, x[i + window - 1]);
        maxima[i] = std::max(maxima[i], best);
      }
    }
  });
  t.expect(out, [&](Index i) { return exactly(maxima[i]); });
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
