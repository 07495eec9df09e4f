#include <pmpp/exercise.h>

#include "common/logits.h"

using namespace pmpp;

namespace {

void trial(Trial& t) {
  const int rows = t.size("rows"), cols = t.size("cols");
  const Lines lines{rows, cols, 1};
  const auto x = t.input<float>("x", {rows, cols}, logits(t, lines));
  const auto y = t.output<float>("y", {rows, cols});
  t.solve(x, y, rows, cols);
  const auto totals = log_sum_exps(t, x, lines);
  t.expect(y, [&](Index i) { return log_probability(x[i], totals[i / cols]); });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "09-softmax",
      .position = 2,
      .summary = "turn each row of scores into log-probabilities",
      .parameters = "const float* x, float* y, int rows, int cols",
      .cases = {.required = {"rows=1,cols=1", "rows=3,cols=7", "rows=5,cols=33", "rows=5,cols=33,high",
                             "rows=5,cols=33,low", "rows=259,cols=3", "rows=9,cols=257,spike", "rows=9,cols=257,masked",
                             "rows=67,cols=131", "rows=11,cols=1025", "rows=5,cols=4099,sparse"},
                .large = {"rows=2,cols=131075,sparse", "rows=64,cols=4096", "rows=65537,cols=17"},
                .gpu = {"rows=67,cols=131075,masked", "rows=10240,cols=10240,sparse"},
                .benchmark = {"rows=5120,cols=2560", "rows=10240,cols=10240"},
                .repeating = {"rows"}},
      .goals = {{Measure::Parallel, 25000, "rows=64,cols=4096"},
                {Measure::OwnKernels, 0, "rows=64,cols=4096"},
                {Measure::Coalesced, 2.5, "rows=64,cols=4096"},
                {Measure::FewPasses, 2.5, "rows=64,cols=4096"},
                {Measure::Pace, 1100, "rows=64,cols=4096", "rows=10240,cols=10240"}},
      .trial = trial,
      .limits = {{"rows", 1, 65'537}, {"cols", 1, 131'075}, {"rows*cols", 1, 104'857'600}},
      .broken_rule = broken_logits_rule,
  };
}
