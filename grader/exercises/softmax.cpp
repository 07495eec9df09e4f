#include <pmpp/exercise.h>

#include "common/logits.h"
#include "common/softmax_cases.h"

using namespace pmpp;

namespace {

void trial(Trial& t) {
  const int outer = t.size("outer"), dim = t.size("dim"), inner = t.size("inner");
  const Lines lines{outer, dim, inner};
  const Shape shape{outer, dim, inner};
  const bool in_place = t.has("in_place");
  const Fill fill = logits(t, lines);
  const auto x = in_place ? t.in_place<float>("x", shape, fill) : t.input<float>("x", shape, fill);
  const auto y = in_place ? x : t.output<float>("y", shape);
  t.solve(x, y, outer, dim, inner);
  const auto totals = log_sum_exps(t, x, lines);
  t.expect(y, [&](Index i) { return probability(x[i], totals[lines.line_of(i)]); });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "09-softmax",
      .position = 3,
      .summary = "softmax along any axis of a tensor",
      .parameters = "const float* x, float* y, int outer, int dim, int inner",
      .cases = softmax_cases(),
      .goals = softmax_goals(390, 640),
      .trial = trial,
      .limits = softmax_limits(),
      .broken_rule = broken_logits_rule,
  };
}
