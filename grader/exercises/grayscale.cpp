#include <pmpp/exercise.h>

using namespace pmpp;

namespace {

void trial(Trial& t) {
  const int height = t.size("height"), width = t.size("width");
  const auto rgb = t.input<float>("rgb", {height, width, 3}, uniform());
  const auto gray = t.output<float>("gray", {height, width});
  t.solve(rgb, gray, height, width);
  t.expect(gray, [&](Index p) {
    const double value = 0.2989 * rgb[3 * p] + 0.5870 * rgb[3 * p + 1] + 0.1140 * rgb[3 * p + 2];
    // A term is rounded at most four times: its weight, the product and two additions.
    return Expected{value, 8 * FLOAT_ROUNDING * value};
  });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "02-grids",
      .position = 1,
      .summary = "turn a colour image grey",
      .parameters = "const float* rgb, float* gray, int height, int width",
      .cases = {.required = {"height=1,width=1", "height=3,width=5", "height=1,width=67", "height=67,width=1",
                             "height=33,width=65", "height=131,width=37", "height=5,width=1025",
                             "height=128,width=128"},
                .large = {"height=256,width=256", "height=65539,width=3", "height=3,width=65539",
                          "height=512,width=512", "height=1021,width=1031"},
                .gpu = {"height=4099,width=4111"},
                .benchmark = {"height=512,width=512", "height=1024,width=1024", "height=2048,width=2048",
                              "height=4096,width=4096", "height=8192,width=8192", "height=16384,width=16384"},
                .repeating = {"height", "width"}},
      .goals = {{Measure::Parallel, 4000, "height=512,width=512"},
                {Measure::OwnKernels, 0, "height=512,width=512"},
                {Measure::Coalesced, 4, "height=512,width=512"},
                {Measure::Pace, 3300, "height=512,width=512", "height=16384,width=16384"}},
      .trial = trial,
      .limits = {{"height", 1, 131'072}, {"width", 1, 131'072}, {"height*width", 1, 268'435'456}},
  };
}
