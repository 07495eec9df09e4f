#include <pmpp/exercise.h>

#include "common/sums.h"

using namespace pmpp;

namespace {

void trial(Trial& t) {
  const int rows = t.size("rows"), cols = t.size("cols");
  const auto x = t.input<float>("x", {rows, cols}, terms(t, cols, normal()));
  const auto out = t.output<float>("out", {rows});
  t.solve(x, out, rows, cols);
  expect_row_sums(t, out, x);
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "06-reduction",
      .position = 2,
      .summary = "add up each row of a matrix",
      .parameters = "const float* x, float* out, int rows, int cols",
      .cases = {.required = {"rows=1,cols=1", "rows=3,cols=7,whole", "rows=37,cols=1", "rows=5,cols=33,whole",
                             "rows=3,cols=67,fine", "rows=9,cols=257,whole", "rows=3,cols=1025,whole",
                             "rows=33,cols=128", "rows=1025,cols=5", "rows=2,cols=8209,whole", "rows=67,cols=1030"},
                .large = {"rows=2,cols=131072,whole", "rows=65537,cols=3", "rows=521,cols=2048,whole"},
                .gpu = {"rows=100000,cols=1031,whole", "rows=10240,cols=10240,whole"},
                .benchmark = {"rows=5120,cols=2560", "rows=10240,cols=10240"},
                .repeating = {"rows"}},
      .goals = {{Measure::Parallel, 30000, "rows=521,cols=2048,whole"},
                {Measure::OwnKernels, 0, "rows=521,cols=2048,whole"},
                {Measure::Coalesced, 2.5, "rows=521,cols=2048,whole"},
                {Measure::Pace, 320, "rows=521,cols=2048,whole", "rows=10240,cols=10240,whole"}},
      .trial = trial,
      .limits = {{"rows", 1, 100'000}, {"cols", 1, 131'072}, {"rows*cols", 1, 104'857'600}},
      .broken_rule = [](const Trial& t) { return broken_sum_rule(t, "cols"); },
  };
}
