#include <pmpp/exercise.h>

#include "common/moments.h"
#include "common/rules.h"

using namespace pmpp;

namespace {

void trial(Trial& t) {
  const int batch = t.size("batch"), channels = t.size("channels"), spatial = t.size("spatial");
  const int groups = t.size("groups");
  const Index length = Index{channels / groups} * spatial;
  const float eps = variance_eps(t);
  const auto x = t.input<float>("x", {batch, channels, spatial}, activations(t, length));
  const auto weight = t.input<float>("weight", {channels}, normal());
  const auto bias = t.input<float>("bias", {channels}, normal());
  const auto y = t.output<float>("y", {batch, channels, spatial});
  t.solve(x, weight, bias, y, batch, channels, spatial, groups, eps);
  const auto moments = moments_of_runs(t, x, length, eps);
  t.expect(y, [&](Index i) {
    const Index channel = i / spatial % channels;
    return moments[i / length].normalize(x[i], weight[channel], bias[channel]);
  });
}

std::string broken_rule(const Trial& t) {
  return first_broken(
      {must(t.size("channels") % t.size("groups") == 0, "groups divides channels"), broken_activations_rule(t)});
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const std::string measured = "batch=4,channels=64,spatial=1024,groups=16";
  exercise = {
      .chapter = "10-normalization",
      .position = 3,
      .summary = "normalise each group of channels",
      .parameters =
          "const float* x, const float* weight, const float* bias, float* y, int batch, int channels, "
          "int spatial, int groups, float eps",
      .cases = {.required = {"batch=1,channels=1,spatial=1,groups=1", "batch=1,channels=4,spatial=3,groups=2",
                             "batch=2,channels=6,spatial=5,groups=3", "batch=2,channels=6,spatial=7,groups=2,narrow",
                             "batch=3,channels=74,spatial=1,groups=2", "batch=3,channels=5,spatial=33,groups=5",
                             "batch=5,channels=15,spatial=13,groups=5,large_mean",
                             "batch=2,channels=7,spatial=257,groups=1",
                             "batch=2,channels=8,spatial=1025,groups=2,sparse",
                             "batch=3,channels=30,spatial=259,groups=6,large_mean"},
                .large = {"batch=1,channels=16,spatial=4099,groups=2,sparse", measured,
                          "batch=9,channels=96,spatial=1225,groups=32"},
                .gpu = {"batch=2049,channels=64,spatial=49,groups=32",
                        "batch=64,channels=256,spatial=256,groups=32,large_mean",
                        "batch=64,channels=256,spatial=4096,groups=32,sparse"},
                .benchmark = {"batch=64,channels=256,spatial=4096,groups=32"},
                .repeating = {"batch", "spatial"}},
      .goals = {{Measure::Parallel, 30000, measured},
                {Measure::OwnKernels, 0, measured},
                {Measure::FewPasses, 2.5, measured},
                {Measure::Pace, 650, measured, "batch=64,channels=256,spatial=4096,groups=32"}},
      .trial = trial,
      .limits = {{"batch", 1, 2049},
                 {"channels", 1, 256},
                 {"spatial", 1, 4099},
                 {"groups", 1, 32},
                 {"batch*channels*spatial", 1, 67'108'864}},
      .broken_rule = broken_rule,
  };
}
