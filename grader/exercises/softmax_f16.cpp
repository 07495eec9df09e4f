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
  const auto x = in_place ? t.in_place<Half>("x", shape, fill) : t.input<Half>("x", shape, fill);
  const auto y = in_place ? x : t.output<Half>("y", shape);
  t.solve(x, y, outer, dim, inner);
  const auto totals = log_sum_exps(t, x, lines);
  t.expect(y, [&](Index i) {
    const auto [value, tolerance] = probability(x[i], totals[lines.line_of(i)]);
    if (tolerance == 0) return exactly(value);
    // Two roundings to half, for those who keep the exponentials in y. Subnormal halves are 2^-24 apart.
    return Expected{value, tolerance + 2 * HALF_ROUNDING * value + 0x1p-24};
  });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "09-softmax",
      .position = 4,
      .summary = "softmax of half-precision numbers, computed in float",
      .parameters = "const half* x, half* y, int outer, int dim, int inner",
      .cases = softmax_cases(),
      .goals = softmax_goals(260, 520),
      .trial = trial,
      .limits = softmax_limits(),
      .broken_rule = broken_logits_rule,
  };
}
