#include <pmpp/exercise.h>

#include <algorithm>

using namespace pmpp;

namespace {

constexpr double WEIGHTS[] = {0.25, 0.5, 0.25};

void trial(Trial& t) {
  const int height = t.size("height"), width = t.size("width");
  const int out_height = (height + 1) / 2, out_width = (width + 1) / 2;
  const auto in = t.input<float>("in", {height, width}, uniform());
  const auto out = t.output<float>("out", {out_height, out_width});
  t.solve(in, out, height, width);
  t.expect(out, [&](Index i) {
    double sum = 0;
    for (int dy = -1; dy <= 1; ++dy) {
      for (int dx = -1; dx <= 1; ++dx) {
        const Index y = std::clamp<Index>(2 * (i / out_width) + dy, 0, height - 1);
        const Index x = std::clamp<Index>(2 * (i % out_width) + dx, 0, width - 1);
        sum += WEIGHTS[dy + 1] * WEIGHTS[dx + 1] * in[y * width + x];
      }
    }
    return float_sum(sum, sum, 9);
  });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "22-debugging",
      .position = 1,
      .summary = "repair the indices of a program that halves an image",
      .parameters = "const float* in, float* out, int height, int width",
      .cases = {.required = {"height=1,width=1", "height=2,width=2", "height=3,width=4", "height=4,width=7",
                             "height=1,width=67", "height=67,width=1", "height=17,width=65", "height=64,width=64",
                             "height=6,width=1030", "height=131,width=70"},
                .large = {"height=511,width=1023"},
                .gpu = {"height=100000,width=67", "height=67,width=100000"},
                .benchmark = {"height=2160,width=3840", "height=8191,width=8191"},
                .repeating = {"height", "width"}},
      .goals = {{Measure::Parallel, 4000, "height=511,width=1023"},
                {Measure::OwnKernels, 0, "height=511,width=1023"},
                {Measure::Coalesced, 3.5, "height=511,width=1023"},
                {Measure::Pace, 540, "height=511,width=1023", "height=8191,width=8191"}},
      .trial = trial,
      .limits = {{"height", 1, 100'000}, {"width", 1, 100'000}, {"height*width", 1, 67'108'864}},
  };
}
