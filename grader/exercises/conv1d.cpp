#include <pmpp/exercise.h>

#include "common/filtering.h"

using namespace pmpp;

namespace {

void trial(Trial& t) {
  const int n = t.size("n"), radius = t.size("radius"), taps = 2 * radius + 1;
  const auto in = t.input<float>("in", {n}, normal());
  const auto filter = t.input<float>("filter", {taps}, filter_weights());
  const auto out = t.output<float>("out", {n});
  t.solve(in, filter, out, n, radius);

  const double tolerance = filter_tolerance(taps);
  t.expect(out, [&](Index i) { return Expected{filtered(in.data, n, i, filter.data, radius), tolerance}; });
}

double operations(const Trial& t) { return 2.0 * (2 * t.size("radius") + 1) * t.size("n"); }

}  // namespace

void pmpp_define(Exercise& exercise) {
  const std::string measured = "n=131072,radius=32";
  exercise = {
      .chapter = "04-convolution",
      .position = 1,
      .summary = "slide a filter along a signal",
      .parameters = "const float* in, const float* filter, float* out, int n, int radius",
      .cases = {.required = {"n=1,radius=0", "n=7,radius=1", "n=1,radius=32", "n=5,radius=9", "n=33,radius=2",
                             "n=257,radius=0", "n=67,radius=32", "n=256,radius=16", "n=1023,radius=3",
                             "n=1025,radius=17", "n=2049,radius=31", "n=4111,radius=32"},
                .large = {measured, "n=1048583,radius=1"},
                .gpu = {"n=16777259,radius=19", "n=134217728,radius=2"},
                .benchmark = {"n=67108864,radius=3", "n=67108864,radius=32"},
                .repeating = {"n"}},
      .goals = {{Measure::Parallel, 40000, measured},
                {Measure::OwnKernels, 0, measured},
                {Measure::Reuse, 100, measured},
                {Measure::Pace, 1600, measured, "n=67108864,radius=32"}},
      .trial = trial,
      .operations = operations,
      .limits = {{"n", 1, 134'217'728}, {"radius", 0, 32}},
  };
}
