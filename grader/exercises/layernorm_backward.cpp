#include <pmpp/exercise.h>

#include "common/moments.h"
#include "common/weighted_sum.h"

using namespace pmpp;

namespace {

/// The sums of some gradients along one axis: as they are, and each times its normalised input.
struct Sums {
  WeightedSum plain, times_z;

  void add(double gradient, Expected z) {
    plain.add(gradient, exactly(1));
    times_z.add(gradient, z);
  }
};

void trial(Trial& t) {
  const int rows = t.size("rows"), cols = t.size("cols");
  const float eps = variance_eps(t);
  const auto x = t.input<float>("x", {rows, cols}, activations(t, cols));
  const auto weight = t.input<float>("weight", {cols}, normal());
  const auto dy = t.input<float>("dy", {rows, cols}, normal());
  const auto dx = t.output<float>("dx", {rows, cols});
  const auto dweight = t.output<float>("dweight", {cols});
  const auto dbias = t.output<float>("dbias", {cols});
  t.solve(x, weight, dy, dx, dweight, dbias, rows, cols, eps);

  const auto moments = moments_of_runs(t, x, cols, eps);
  const auto z_at = [&](Index row, Index col) { return moments[row].normalize(x[row * cols + col], 1, 0); };
  const auto g_at = [&](Index row, Index col) { return double{dy[row * cols + col]} * weight[col]; };

  const auto row_means = t.tabulate(rows, [&](Index row) {
    Sums sums;
    for (Index col = 0; col < cols; ++col) sums.add(g_at(row, col), z_at(row, col));
    return std::pair(sums.plain.over(cols), sums.times_z.over(cols));
  });
  t.expect(dx, [&](Index i) {
    const Index row = i / cols, col = i % cols;
    const auto [mean_g, mean_gz] = row_means[row];
    const Expected z = z_at(row, col);
    const double g = g_at(row, col), along_z = z.value * mean_gz.value, rest = g - mean_g.value - along_z;
    const double error = mean_g.tolerance + (std::abs(z.value) + z.tolerance) * mean_gz.tolerance +
                         z.tolerance * std::abs(mean_gz.value) + std::abs(rest) * moments[row].scale_error +
                         8 * FLOAT_ROUNDING * (std::abs(g) + std::abs(mean_g.value) + std::abs(along_z));
    return Expected{rest * moments[row].scale, error * moments[row].scale};
  });

  const auto columns = t.tabulate(cols, [&](Index col) {
    Sums sums;
    for (Index row = 0; row < rows; ++row) sums.add(dy[row * cols + col], z_at(row, col));
    return sums;
  });
  t.expect(dweight, [&](Index col) { return columns[col].times_z.over(1); });
  t.expect(dbias, [&](Index col) { return columns[col].plain.over(1); });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const std::string tall = "rows=8195,cols=33", wide = "rows=512,cols=768", headline = "rows=65536,cols=768";
  exercise = {
      .chapter = "19-training",
      .position = 3,
      .summary = "the gradients of layer normalisation, with sums along both axes",
      .parameters =
          "const float* x, const float* weight, const float* dy, float* dx, float* dweight, float* dbias, "
          "int rows, int cols, float eps",
      .cases = {.required = {"rows=1,cols=1", "rows=3,cols=7", "rows=5,cols=33", "rows=5,cols=33,narrow",
                             "rows=259,cols=3", "rows=23,cols=37,large_mean", "rows=9,cols=257", "rows=67,cols=132",
                             "rows=3,cols=4099,sparse", "rows=13,cols=1025,large_mean"},
                .large = {"rows=9,cols=4096", "rows=3,cols=16411,sparse", tall, wide},
                .gpu = {"rows=262144,cols=129,large_mean", "rows=4099,cols=16411,sparse"},
                .benchmark = {"rows=32768,cols=4096", headline},
                .repeating = {"rows"}},
      .goals = {{Measure::Parallel, 40000, wide},
                {Measure::OwnKernels, 0, wide},
                {Measure::Coalesced, 2.5, wide},
                {Measure::FewAtomics, 0.75, tall},
                {Measure::Pace, 850, wide, headline}},
      .trial = trial,
      .limits = {{"rows", 1, 262'144}, {"cols", 1, 16'411}, {"rows*cols", 1, 134'217'728}},
      .broken_rule = broken_activations_rule,
  };
}
