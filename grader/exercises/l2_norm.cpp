#include <pmpp/exercise.h>

#include <cmath>

#include "common/planted.h"
#include "common/rules.h"

using namespace pmpp;

namespace {

Fill rows_of(Trial& t, int cols, double eps) {
  // Lengths of about eps / 3, zero and 3 eps tell max(length, eps) from length + eps and from eps under the root.
  if (t.has("short")) {
    return [=](Random& r, Index i) {
      constexpr double LENGTHS[] = {1.0 / 3, 0, 3};
      return r.normal() * LENGTHS[i / cols % 3] * eps / std::sqrt(cols);
    };
  }
  if (t.has("sparse")) return [=](Random& r, Index i) { return is_planted(r, i % cols, cols, 1000) ? 1 : 0; };
  return normal();
}

void trial(Trial& t) {
  const int rows = t.size("rows"), cols = t.size("cols");
  const float eps = t.has("short") ? static_cast<float>(t.random().uniform(1e-3, 1e-2)) : 1e-12F;
  const auto x = t.input<float>("x", {rows, cols}, rows_of(t, cols, eps));
  const auto y = t.output<float>("y", {rows, cols});
  t.solve(x, y, rows, cols, eps);

  const auto scales = t.tabulate(rows, [&](Index row) {
    double squares = 0;
    Index terms = 0;
    for (Index i = row * cols; i < (row + 1) * cols; ++i) {
      squares += double{x[i]} * x[i];
      terms += x[i] != 0 ? 1 : 0;
    }
    const double scale = 1 / std::fmax(std::sqrt(squares), eps);
    // The square root halves the sum's relative error.
    return Expected{scale, scale * (float_sum(1, 1, terms + 1).tolerance / 2 + 32 * FLOAT_ROUNDING)};
  });
  t.expect(y, [&](Index i) {
    const Expected scale = scales[i / cols];
    return Expected{x[i] * scale.value, std::abs(x[i]) * scale.tolerance};
  });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "10-normalization",
      .position = 1,
      .summary = "scale each row to unit length",
      .parameters = "const float* x, float* y, int rows, int cols, float eps",
      .cases = {.required = {"rows=1,cols=1", "rows=3,cols=7", "rows=5,cols=33", "rows=7,cols=33,short",
                             "rows=259,cols=3", "rows=9,cols=257", "rows=67,cols=131", "rows=11,cols=1025",
                             "rows=5,cols=4099,sparse"},
                .large = {"rows=2,cols=131075,sparse", "rows=64,cols=4096", "rows=65537,cols=17"},
                .gpu = {"rows=10240,cols=10240,sparse"},
                .benchmark = {"rows=5120,cols=2560", "rows=10240,cols=10240"},
                .repeating = {"rows"}},
      .goals = {{Measure::Parallel, 10000, "rows=64,cols=4096"},
                {Measure::OwnKernels, 0, "rows=64,cols=4096"},
                {Measure::Coalesced, 2.5, "rows=64,cols=4096"},
                {Measure::Pace, 1100, "rows=64,cols=4096", "rows=10240,cols=10240"}},
      .trial = trial,
      .limits = {{"rows", 1, 65'537}, {"cols", 1, 131'075}, {"rows*cols", 1, 104'857'600}},
      .broken_rule = [](const Trial& t) { return at_most_one(t, {"short", "sparse"}); },
  };
}
