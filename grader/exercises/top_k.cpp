#include <pmpp/exercise.h>

#include <algorithm>

#include "common/ordering.h"
#include "common/rules.h"

using namespace pmpp;

namespace {

Fill scores(Trial& t, Index cols) {
  constexpr double MASK = -std::numeric_limits<double>::infinity();
  if (t.has("awkward")) return awkward_keys();
  if (t.has("ties")) return whole(-2, 2);
  if (t.has("equal")) return [score = t.random().normal()](Random&, Index) { return score; };
  if (t.has("negative")) return normal(-100);
  // Fewer than k are finite.
  if (t.has("masked")) return [](Random& random, Index) { return random.chance(0.02) ? random.normal() : MASK; };
  // Only their lowest bits differ.
  if (t.has("close")) return uniform(1, 1 + 0x1p-13);
  // Each beats all before it, and the largest lie side by side.
  if (t.has("ascending")) return [=](Random& random, Index i) { return i % cols + random.uniform(); };
  // The largest all fall to the same few threads.
  if (t.has("strided")) return [=](Random& random, Index i) { return random.normal(i % cols % 256 == 0 ? 100 : 0); };
  return normal();
}

void trial(Trial& t) {
  const int rows = t.size("rows"), cols = t.size("cols"), k = t.size("k");
  const auto x = t.input<float>("x", {rows, cols}, scores(t, cols));
  const auto values = t.output<float>("values", {rows, k});
  const auto index = t.output<int>("index", {rows, k});
  t.solve(x, values, index, rows, cols, k);

  std::vector<float> largest(values.size);
  t.parallel(rows, [&](Index row) {
    float* best = &largest[row * k];
    std::partial_sort_copy(&x[row * cols], &x[row * cols] + cols, best, best + k, std::greater());
  });
  t.expect(values, [&](Index i) { return exactly(largest[i]); });

  const auto given = t.answer(index);
  t.expect_that(index, [&](Index i) -> std::string {
    const Index row = i / k, col = given[i];
    if (col < 0 || col >= cols) return "a position in a row is from 0 to " + std::to_string(cols - 1);
    if (x[row * cols + col] != largest[i]) return "the element there is not the one in values";
    return std::count(&given[row * k], &given[i], col) > 0 ? "the row has given that position already" : "";
  });
}

std::string broken_rule(const Trial& t) {
  return first_broken(
      {must(t.size("k") <= t.size("cols"), "k is at most cols"),
       at_most_one(t, {"awkward", "ties", "equal", "negative", "masked", "close", "ascending", "strided"})});
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "08-sorting",
      .position = 4,
      .summary = "the k largest of each row, and where they are",
      .parameters = "const float* x, float* values, int* index, int rows, int cols, int k",
      .cases = {.required = {"rows=1,cols=1,k=1", "rows=2,cols=7,k=3", "rows=3,cols=33,k=33,awkward",
                             "rows=35,cols=5,k=2,negative", "rows=2,cols=130,k=40,ties", "rows=2,cols=257,k=17,masked",
                             "rows=3,cols=1024,k=1", "rows=2,cols=1025,k=8,equal", "rows=1,cols=1031,k=50,close",
                             "rows=1,cols=1201,k=40,masked", "rows=1,cols=2053,k=33,ascending",
                             "rows=2,cols=2503,k=9,negative", "rows=1,cols=2503,k=100,awkward",
                             "rows=1,cols=263,k=256,awkward"},
                // In the second, more elements tie than 16 bits can count.
                .large = {"rows=2,cols=16411,k=256,strided", "rows=1,cols=66001,k=5,equal", "rows=2,cols=131072,k=50"},
                .gpu = {"rows=70001,cols=67,k=9,ties", "rows=3,cols=1000000,k=256,ascending"},
                .benchmark = {"rows=64,cols=131072,k=8", "rows=1,cols=131072,k=50", "rows=256,cols=131072,k=256",
                              "rows=1024,cols=131072,k=50"},
                .repeating = {"rows"}},
      .goals = {{Measure::Parallel, 200000, "rows=2,cols=131072,k=50"},
                {Measure::OwnKernels, 0, "rows=2,cols=131072,k=50"},
                {Measure::FewPasses, 8, "rows=2,cols=131072,k=50"},
                {Measure::Pace, 1450, "rows=2,cols=131072,k=50", "rows=1024,cols=131072,k=50"}},
      .trial = trial,
      .limits = {{"rows", 1, 1'048'560}, {"cols", 1, 1'048'560}, {"rows*cols", 1, 268'435'456}, {"k", 1, 256}},
      .broken_rule = broken_rule,
  };
}
