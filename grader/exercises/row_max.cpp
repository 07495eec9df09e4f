#include <pmpp/exercise.h>

#include "common/maxima.h"

using namespace pmpp;

namespace {

void trial(Trial& t) {
  const int rows = t.size("rows"), cols = t.size("cols");
  const auto x = rows_to_search(t, rows, cols);
  const auto out = t.output<float>("out", {rows});
  t.solve(x, out, rows, cols);
  t.expect(out, [&](Index row) { return exactly(x[row * cols + first_maximum(x, row, cols)]); });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "06-reduction",
      .position = 4,
      .summary = "the maximum of each row",
      .parameters = "const float* x, float* out, int rows, int cols",
      .cases = maximum_cases(),
      .goals = maximum_goals(320),
      .trial = trial,
      .limits = maximum_limits(),
      .broken_rule = broken_maximum_rule,
  };
}
