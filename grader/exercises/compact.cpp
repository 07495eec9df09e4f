#include <pmpp/exercise.h>

#include <memory>

#include "common/ordering.h"
#include "common/rules.h"

using namespace pmpp;

namespace {

/// Long enough that whole tiles are kept, and whole tiles dropped.
constexpr Index BURST = 9001;

struct Filter {
  Fill elements;
  float threshold = 0;
};

Filter keeping(const std::function<bool(Index)>& is_kept) {
  return {[=](Random& random, Index i) { return random.uniform(1, 2) * (is_kept(i) ? 1 : -1); }, 0};
}

/// `keep` is the percentage that is above the threshold.
Filter filter_of(Trial& t, Index n) {
  if (t.has("awkward")) return {awkward_keys(), 1};
  if (t.has("ties")) return {whole(-2, 2), -1};
  if (t.has("bursts")) return keeping([](Index i) { return i / BURST % 2 == 0; });
  if (t.has("last")) return keeping([=](Index i) { return i == n - 1; });
  return {uniform(-1, 1), 1 - static_cast<float>(t.size("keep")) / 50};
}

void trial(Trial& t) {
  const int n = t.size("n");
  const Filter filter = filter_of(t, n);
  const auto x = t.input<float>("x", {n}, filter.elements);
  const auto out = t.output<float>("out", {n});
  const auto count = t.output<int>("count", {1});
  t.solve(x, out, count, n, filter.threshold);

  // A branch here would be guessed wrong half of the time.
  const auto kept = std::make_unique_for_overwrite<float[]>(n);
  Index size = 0;
  for (Index i = 0; i < n; ++i) {
    kept[size] = x[i];
    size += x[i] > filter.threshold ? 1 : 0;
  }
  t.expect(count, [&](Index) { return exactly(static_cast<double>(size)); });
  t.only_first(out, size);
  t.expect(out, [&](Index i) { return exactly(kept[i]); });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "07-scan",
      .position = 2,
      .summary = "keep the elements above a threshold, in order",
      .parameters = "const float* x, float* out, int* count, int n, float threshold",
      .cases = {.required = {"n=1,keep=100", "n=1,keep=0", "n=7,keep=50", "n=33,ties", "n=130,keep=0", "n=257,awkward",
                             "n=1023,keep=50", "n=1024,keep=100", "n=1025,last", "n=2049,keep=3", "n=4097,keep=90",
                             "n=30011,bursts"},
                // In the last, a tile of 1,024 or 2,048 cannot hold the counts that the last tiles need.
                .large = {"n=400009,keep=50", "n=4200013,keep=50"},
                // More are kept than a float can count.
                .gpu = {"n=33554467,keep=90", "n=268435456,bursts"},
                .benchmark = {"n=16777216,keep=5", "n=134217728,keep=50"},
                .repeating = {"n"}},
      .goals = {{Measure::Parallel, 50000, "n=400009,keep=50"},
                {Measure::OwnKernels, 0, "n=400009,keep=50"},
                {Measure::WorkEfficient, 250, "n=400009,keep=50"},
                {Measure::FewPasses, 4, "n=400009,keep=50"},
                {Measure::Pace, 1150, "n=4200013,keep=50", "n=134217728,keep=50"}},
      .trial = trial,
      .limits = {{"n", 1, 268'435'456}, {"keep", 0, 100}},
      .broken_rule = [](const Trial& t) { return exactly_one(t, {"keep", "awkward", "ties", "bursts", "last"}); },
  };
}
