#include <pmpp/exercise.h>

#include "common/sums.h"

using namespace pmpp;

namespace {

void trial(Trial& t) {
  const int n = t.size("n");
  const double offset = t.random().uniform(-100, 100);
  const double scale = t.random().uniform(0.1, 10);
  const auto x = t.input<float>("x", {n}, terms(t, n, t.has("signed") ? normal() : normal(offset, scale)));
  const auto sum = t.output<float>("sum", {1});
  t.solve(x, sum, n);
  expect_row_sums(t, sum, x);
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "06-reduction",
      .position = 1,
      .summary = "add up a vector",
      .parameters = "const float* x, float* sum, int n",
      .cases = {.required = {"n=1", "n=7,whole", "n=33,whole", "n=67,fine", "n=101,signed", "n=257,whole", "n=1023",
                             "n=1024", "n=1025", "n=1025,whole", "n=2048", "n=4096", "n=8192,whole", "n=20011,whole"},
                .large = {"n=262144", "n=1048583,whole", "n=4194319,whole"},
                .gpu = {"n=16777259,whole", "n=52428800,whole"},
                .benchmark = {"n=1638400", "n=3276800", "n=6553600", "n=13107200", "n=26214400", "n=52428800"},
                .repeating = {"n"}},
      .goals = {{Measure::Parallel, 4000, "n=1048583,whole"},
                {Measure::OwnKernels, 0, "n=1048583,whole"},
                {Measure::ConflictFree, 1.5, "n=1048583,whole"},
                {Measure::FewAtomics, 0.1, "n=1048583,whole"},
                // At this size even a fixed grid of a million threads has several elements for each.
                {Measure::WorkEfficient, 60, "n=4194319,whole"},
                {Measure::Pace, 190, "n=4194319,whole", "n=52428800,whole"}},
      .trial = trial,
      .limits = {{"n", 1, 52'428'800}},
      .broken_rule = [](const Trial& t) { return broken_sum_rule(t, "n"); },
  };
}
