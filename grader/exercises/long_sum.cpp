#include <pmpp/exercise.h>

#include "common/sums.h"

using namespace pmpp;

namespace {

Fill values(Trial& t, Index cols) {
  if (t.has("whole")) return countable(t, cols);
  // These use all of bf16's eight bits, so even the sum of two may need a ninth.
  if (t.has("fine")) return whole(129, 255);
  return normal(t.random().uniform(-4, 4));
}

void trial(Trial& t) {
  const int rows = t.size("rows"), cols = t.size("cols");
  const auto x = t.input<Bf16>("x", {rows, cols}, values(t, cols));
  const auto out = t.output<float>("out", {rows});
  t.solve(x, out, rows, cols);
  expect_row_sums(t, out, x);
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "06-reduction",
      .position = 3,
      .summary = "add up a few very long rows of bf16",
      .parameters = "const __nv_bfloat16* x, float* out, int rows, int cols",
      .cases = {.required = {"rows=1,cols=1", "rows=3,cols=7,whole", "rows=2,cols=33", "rows=3,cols=1025,whole",
                             "rows=8,cols=1001,fine", "rows=64,cols=258", "rows=2,cols=16384",
                             "rows=3,cols=20011,whole"},
                .large = {"rows=4,cols=130000", "rows=4,cols=130000,whole", "rows=2,cols=2097143,whole"},
                .gpu = {"rows=5,cols=16777216,whole"},
                .benchmark = {"rows=4,cols=130000"},
                .repeating = {"cols"}},
      .goals = {{Measure::Parallel, 30000, "rows=4,cols=130000"},
                {Measure::OwnKernels, 0, "rows=4,cols=130000"},
                {Measure::Balanced, 5000, "rows=2,cols=2097143,whole"},
                {Measure::Pace, 37, "rows=4,cols=130000", "rows=4,cols=130000"}},
      .trial = trial,
      .limits = {{"rows", 1, 64}, {"cols", 1, 16'777'216}, {"rows*cols", 1, 83'886'080}},
      .broken_rule = [](const Trial& t) { return broken_sum_rule(t, "cols", 65'536); },
  };
}
