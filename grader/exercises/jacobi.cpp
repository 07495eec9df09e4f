#include <pmpp/exercise.h>

#include <limits>

using namespace pmpp;

namespace {

/// After s steps, a cell s away has a weight of only 4^-s. Among zeros, a halo that misses it still shows.
Fill hot_spots() {
  return [](Random& random, Index) { return random.chance(1.0 / 400) ? random.uniform(0.5, 1) : 0; };
}

void trial(Trial& t) {
  const int height = t.size("height"), width = t.size("width"), steps = t.size("steps");
  const auto in = t.input<float>("in", {height, width}, t.has("sparse") ? hot_spots() : uniform());
  const auto out = t.output<float>("out", {height, width});
  t.solve(in, out, height, width, steps);

  std::vector<double> last(in.data, in.data + in.size), before = last;
  for (int step = 0; step < steps; ++step) {
    last.swap(before);
    t.parallel(height, [&](Index y) {
      if (y == 0 || y == height - 1) return;
      for (Index i = y * width + 1; i < (y + 1) * width - 1; ++i)
        last[i] = (before[i - 1] + before[i + 1] + before[i - width] + before[i + width]) / 4;
    });
  }
  t.expect(out, [&](Index i) {
    const Index y = i / width, x = i % width;
    if (steps == 0 || y == 0 || y == height - 1 || x == 0 || x == width - 1) return exactly(in[i]);
    // No value is negative, and errors spread as values do, so each step adds a few roundings of the last value.
    // Code that adds a correction to a cell also rounds that cell's old value, which is what `before` is for.
    return Expected{last[i], 8 * steps * FLOAT_ROUNDING * (last[i] + before[i]) + std::numeric_limits<float>::min()};
  });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const std::string measured = "height=336,width=336,steps=16";
  exercise = {
      .chapter = "04-convolution",
      .position = 4,
      .summary = "many steps of a stencil on a 2D grid",
      .parameters = "const float* in, float* out, int height, int width, int steps",
      .cases = {.required = {"height=1,width=1,steps=0", "height=3,width=3,steps=1", "height=1,width=1,steps=3",
                             "height=4,width=7,steps=2", "height=5,width=9,steps=0", "height=1,width=37,steps=2",
                             "height=37,width=1,steps=1", "height=2,width=35,steps=5", "height=35,width=2,steps=4",
                             "height=33,width=65,steps=1", "height=32,width=32,steps=4", "height=3,width=1025,steps=3",
                             "height=131,width=37,steps=6", "height=49,width=57,steps=7", "height=67,width=73,steps=8",
                             "height=41,width=71,steps=13", "height=19,width=23,steps=101"},
                .large = {"height=65539,width=3,steps=2", "height=251,width=307,steps=17,sparse", measured},
                .gpu = {"height=131072,width=37,steps=9", "height=1021,width=1031,steps=1000",
                        "height=4099,width=4111,steps=35,sparse"},
                .benchmark = {"height=1024,width=1024,steps=200", "height=8192,width=8192,steps=16"},
                .repeating = {"height", "width"}},
      .goals = {{Measure::Parallel, 60000, measured},
                {Measure::OwnKernels, 0, measured},
                {Measure::FewPasses, 14, measured},
                {Measure::Pace, 4000, measured, "height=8192,width=8192,steps=16"}},
      .trial = trial,
      .limits = {{"height", 1, 131'072}, {"width", 1, 131'072}, {"height*width", 1, 67'108'864}, {"steps", 0, 1000}},
  };
}
