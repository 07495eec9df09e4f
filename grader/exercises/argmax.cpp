#include <pmpp/exercise.h>

#include "common/maxima.h"

using namespace pmpp;

namespace {

void trial(Trial& t) {
  const int rows = t.size("rows"), cols = t.size("cols");
  const auto x = rows_to_search(t, rows, cols);
  const auto index = t.output<int>("index", {rows});
  t.solve(x, index, rows, cols);
  t.expect(index, [&](Index row) { return exactly(static_cast<double>(first_maximum(x, row, cols))); });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "06-reduction",
      .position = 5,
      .summary = "where each row has its maximum",
      .parameters = "const float* x, int* index, int rows, int cols",
      .cases = maximum_cases(),
      .goals = maximum_goals(470),
      .trial = trial,
      .limits = maximum_limits(),
      .broken_rule = broken_maximum_rule,
  };
}
