#include <pmpp/exercise.h>

#include <algorithm>
#include <cmath>

#include "common/rules.h"

using namespace pmpp;

namespace {

/// Every `rising` reading beats all those before it, so that all threads want to raise a peak at once.
Fill readings(const Trial& t) {
  if (t.has("rising")) return [](Random& random, Index i) { return double(i) + random.uniform(0, 0.5); };
  return t.has("negative") ? uniform(-2, -1) : normal();
}

void trial(Trial& t) {
  const int n = t.size("n"), sensors = t.size("sensors");
  const auto reading = t.input<float>("reading", {n}, readings(t));
  const auto sensor = t.input<int>("sensor", {n}, whole(0, sensors - 1));
  const auto count = t.output<int>("count", {sensors});
  const auto peak = t.output<float>("peak", {sensors});
  t.solve(reading, sensor, count, peak, n, sensors);

  std::vector<int> counts(sensors);
  std::vector<float> peaks(sensors, -INFINITY);
  for (Index i = 0; i < n; ++i) {
    ++counts[sensor[i]];
    peaks[sensor[i]] = std::max(peaks[sensor[i]], reading[i]);
  }
  t.expect(count, [&](Index s) { return exactly(counts[s]); });
  t.expect(peak, [&](Index s) { return exactly(peaks[s]); });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "22-debugging",
      .position = 3,
      .summary = "repair the atomics that count readings and find their peaks",
      .parameters = "const float* reading, const int* sensor, int* count, float* peak, int n, int sensors",
      .cases = {.required = {"n=1,sensors=1", "n=7,sensors=33,negative", "n=33,sensors=1,rising",
                             "n=257,sensors=5,negative", "n=1025,sensors=257", "n=8193,sensors=64,rising",
                             "n=20011,sensors=1024"},
                .large = {"n=70001,sensors=1,negative", "n=1048576,sensors=64"},
                .gpu = {"n=33554467,sensors=1", "n=4000037,sensors=1024,rising"},
                .benchmark = {"n=16777216,sensors=1024", "n=67108864,sensors=64"},
                .repeating = {"n"}},
      .goals = {{Measure::Parallel, 12000, "n=1048576,sensors=64"},
                {Measure::OwnKernels, 0, "n=1048576,sensors=64"},
                {Measure::FewAtomics, 0.6, "n=1048576,sensors=64"},
                {Measure::Pace, 500, "n=1048576,sensors=64", "n=67108864,sensors=64"}},
      .trial = trial,
      .limits = {{"n", 1, 67'108'864}, {"sensors", 1, 1024}},
      .broken_rule = [](const Trial& t) { return at_most_one(t, {"rising", "negative"}); },
  };
}
