#include <pmpp/exercise.h>

#include "common/moments.h"

using namespace pmpp;

namespace {

void trial(Trial& t) {
  const int rows = t.size("rows"), cols = t.size("cols");
  const float eps = variance_eps(t);
  const auto x = t.input<float>("x", {rows, cols}, activations(t, cols));
  const auto weight = t.input<float>("weight", {cols}, normal());
  const auto bias = t.input<float>("bias", {cols}, normal());
  const auto y = t.output<float>("y", {rows, cols});
  t.solve(x, weight, bias, y, rows, cols, eps);
  const auto moments = moments_of_runs(t, x, cols, eps);
  t.expect(y, [&](Index i) { return moments[i / cols].normalize(x[i], weight[i % cols], bias[i % cols]); });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "10-normalization",
      .position = 2,
      .summary = "layer normalisation, with a variance that survives a large mean",
      .parameters = "const float* x, const float* weight, const float* bias, float* y, int rows, int cols, float eps",
      .cases = {.required = {"rows=1,cols=1", "rows=3,cols=7", "rows=5,cols=33", "rows=5,cols=33,narrow",
                             "rows=259,cols=3", "rows=23,cols=37,large_mean", "rows=9,cols=257", "rows=67,cols=131",
                             "rows=3,cols=4099,sparse", "rows=19,cols=1025,large_mean"},
                .large = {"rows=4,cols=16411,sparse", "rows=24,cols=2048,large_mean", "rows=64,cols=4096",
                          "rows=65537,cols=17"},
                .gpu = {"rows=32768,cols=1024,large_mean", "rows=262144,cols=2048,sparse"},
                .benchmark = {"rows=262144,cols=1024", "rows=262144,cols=1536", "rows=262144,cols=2048"},
                .repeating = {"rows"}},
      .goals = {{Measure::Parallel, 20000, "rows=64,cols=4096"},
                {Measure::OwnKernels, 0, "rows=64,cols=4096"},
                {Measure::FewPasses, 2.5, "rows=64,cols=4096"},
                {Measure::Pace, 5600, "rows=24,cols=2048,large_mean", "rows=262144,cols=2048"}},
      .trial = trial,
      .limits = {{"rows", 1, 262'144}, {"cols", 1, 16'411}, {"rows*cols", 1, 536'870'912}},
      .broken_rule = broken_activations_rule,
  };
}
