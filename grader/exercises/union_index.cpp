#include <pmpp/exercise.h>

using namespace pmpp;

namespace {

/// With `skewed`, the last kind has nine tags in ten and the lower half of the kinds have none.
Fill some_tags(Trial& t, Index kinds) {
  if (!t.has("skewed")) return whole(0, kinds - 1);
  return [=](Random& random, Index) {
    return static_cast<double>(random.chance(0.9) ? kinds - 1 : random.integer(kinds / 2, kinds - 1));
  };
}

void trial(Trial& t) {
  const int n = t.size("n"), kinds = t.size("kinds");
  const auto tags = t.input<std::int8_t>("tags", {n}, some_tags(t, kinds));
  const auto index = t.output<Index>("index", {n});
  const auto counts = t.output<Index>("counts", {kinds});
  t.solve(tags, index, counts, n, kinds);

  std::vector<int> earlier(n), seen(kinds);
  for (Index i = 0; i < n; ++i) earlier[i] = seen[tags[i]]++;
  t.expect(index, [&](Index i) { return exactly(earlier[i]); });
  t.expect(counts, [&](Index kind) { return exactly(seen[kind]); });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "12-ragged",
      .position = 2,
      .summary = "number each element among those with its tag",
      .parameters = "const int8_t* tags, int64_t* index, int64_t* counts, int n, int kinds",
      .cases = {.required = {"n=1,kinds=1", "n=7,kinds=3", "n=5,kinds=128", "n=33,kinds=2", "n=257,kinds=7,skewed",
                             "n=1024,kinds=33", "n=1025,kinds=1", "n=4099,kinds=128", "n=20011,kinds=5,skewed"},
                .large = {"n=100003,kinds=128,skewed", "n=262144,kinds=128", "n=1048583,kinds=4"},
                .gpu = {"n=33554467,kinds=128,skewed"},
                .benchmark = {"n=67108864,kinds=128", "n=67108864,kinds=4"},
                .repeating = {"n"}},
      .goals = {{Measure::Parallel, 100000, "n=262144,kinds=128"},
                {Measure::OwnKernels, 0, "n=262144,kinds=128"},
                {Measure::FewAtomics, 0.4, "n=1048583,kinds=4"},
                {Measure::WorkEfficient, 350, "n=262144,kinds=128"},
                {Measure::Pace, 1400, "n=1048583,kinds=4", "n=67108864,kinds=4"}},
      .trial = trial,
      .limits = {{"n", 1, 67'108'864}, {"kinds", 1, 128}},
  };
}
