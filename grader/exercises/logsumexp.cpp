#include <pmpp/exercise.h>

#include "common/logits.h"

using namespace pmpp;

namespace {

void trial(Trial& t) {
  const int rows = t.size("rows"), cols = t.size("cols");
  const Lines lines{rows, cols, 1};
  const auto x = t.input<float>("x", {rows, cols}, logits(t, lines));
  if (t.has("empty_rows")) {
    for (Index i = 0; i < x.size; ++i) {
      if (lines.line_of(i) % 3 == 1) x[i] = -HUGE_VALF;
    }
  }
  const auto out = t.output<float>("out", {rows});
  t.solve(x, out, rows, cols);
  const auto totals = log_sum_exps(t, x, lines);
  t.expect(out, [&](Index row) { return totals[row]; });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "09-softmax",
      .position = 1,
      .summary = "the logarithm of each row's sum of exponentials",
      .parameters = "const float* x, float* out, int rows, int cols",
      .cases = {.required = {"rows=1,cols=1", "rows=3,cols=7", "rows=5,cols=33", "rows=5,cols=33,high",
                             "rows=5,cols=33,low", "rows=5,cols=33,empty_rows", "rows=259,cols=3",
                             "rows=9,cols=257,spike", "rows=9,cols=257,masked", "rows=4,cols=1025,masked,empty_rows",
                             "rows=67,cols=131", "rows=11,cols=1025", "rows=5,cols=4099,sparse"},
                .large = {"rows=2,cols=131075,sparse", "rows=64,cols=4096", "rows=65537,cols=17"},
                .gpu = {"rows=67,cols=131075,masked", "rows=10240,cols=10240,sparse"},
                .benchmark = {"rows=5120,cols=2560", "rows=10240,cols=10240"},
                .repeating = {"rows"}},
      .goals = {{Measure::Parallel, 20000, "rows=64,cols=4096"},
                {Measure::OwnKernels, 0, "rows=64,cols=4096"},
                {Measure::FewPasses, 1.5, "rows=64,cols=4096"},
                {Measure::Pace, 370, "rows=64,cols=4096", "rows=10240,cols=10240"}},
      .trial = trial,
      .limits = {{"rows", 1, 65'537}, {"cols", 1, 131'075}, {"rows*cols", 1, 104'857'600}},
      .broken_rule = broken_logits_rule,
  };
}
