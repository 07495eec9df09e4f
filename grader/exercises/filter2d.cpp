#include <pmpp/exercise.h>

#include "common/filtering.h"

using namespace pmpp;

namespace {

void trial(Trial& t) {
  const int height = t.size("height"), width = t.size("width"), radius = t.size("radius");
  const Index side = 2 * radius + 1;
  const auto in = t.input<float>("in", {height, width}, normal());
  const auto filter = t.input<float>("filter", {side, side}, filter_weights());
  const auto out = t.output<float>("out", {height, width});
  t.solve(in, filter, out, height, width, radius);

  const double tolerance = filter_tolerance(side * side);
  t.expect(out, [&](Index i) {
    const Index y = i / width, x = i % width;
    double sum = 0;
    for (Index dy = -std::min<Index>(radius, y); dy <= radius && y + dy < height; ++dy)
      sum += filtered(&in[(y + dy) * width], width, x, &filter[(dy + radius) * side], radius);
    return Expected{sum, tolerance};
  });
}

double operations(const Trial& t) {
  const double side = 2 * t.size("radius") + 1;
  return 2 * side * side * t.size("height") * t.size("width");
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const std::string measured = "height=192,width=256,radius=7";
  exercise = {
      .chapter = "04-convolution",
      .position = 2,
      .summary = "slide a square filter over an image",
      .parameters = "const float* in, const float* filter, float* out, int height, int width, int radius",
      .cases = {.required = {"height=1,width=1,radius=0", "height=3,width=5,radius=1", "height=1,width=1,radius=7",
                             "height=5,width=3,radius=7", "height=1,width=67,radius=5", "height=67,width=1,radius=6",
                             "height=17,width=33,radius=0", "height=33,width=65,radius=2",
                             "height=32,width=32,radius=4", "height=3,width=1025,radius=1",
                             "height=131,width=37,radius=3", "height=41,width=73,radius=7"},
                .large = {"height=65539,width=2,radius=1", "height=263,width=521,radius=2", measured},
                .gpu = {"height=131072,width=37,radius=7", "height=3,width=131072,radius=6",
                        "height=4099,width=4111,radius=5"},
                .benchmark = {"height=8192,width=8192,radius=2", "height=4096,width=4096,radius=7"},
                .repeating = {"height", "width"}},
      .goals = {{Measure::Parallel, 60000, measured},
                {Measure::OwnKernels, 0, measured},
                {Measure::Reuse, 500, measured},
                {Measure::Pace, 1300, measured, "height=4096,width=4096,radius=7"}},
      .trial = trial,
      .operations = operations,
      .limits = {{"height", 1, 131'072}, {"width", 1, 131'072}, {"height*width", 1, 67'108'864}, {"radius", 0, 7}},
  };
}
