#include <pmpp/exercise.h>

#include "common/rules.h"

using namespace pmpp;

namespace {

void trial(Trial& t) {
  const int channels = t.size("channels"), height = t.size("height"), width = t.size("width"), k = t.size("k");
  const Index out_width = width - k + 1, pixels = (height - k + 1) * out_width;
  const auto in = t.input<float>("in", {channels, height, width}, normal());
  const auto out = t.output<float>("out", {Index{channels} * k * k, pixels});
  t.solve(in, out, channels, height, width, k);
  t.expect(out, [&](Index i) {
    const Index row = i / pixels, pixel = i % pixels;
    const Index channel = row / k / k, y = pixel / out_width + row / k % k, x = pixel % out_width + row % k;
    return exactly(in[(channel * height + y) * width + x]);
  });
}

std::string broken_rule(const Trial& t) {
  const Index height = t.size("height"), width = t.size("width"), k = t.size("k");
  const Index outputs = t.size("channels") * k * k * (height - k + 1) * (width - k + 1);
  return first_broken({must(k <= height && k <= width, "k is at most height and width"),
                       must(outputs <= 400'000'000, "out has at most 400,000,000 elements")});
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const std::string measured = "channels=4,height=66,width=256,k=3", headline = "channels=256,height=256,width=256,k=3";
  exercise = {
      .chapter = "19-training",
      .position = 1,
      .summary = "lay out an image's windows as a matrix, so that convolution is a product",
      .parameters = "const float* in, float* out, int channels, int height, int width, int k",
      .cases = {.required = {"channels=1,height=1,width=1,k=1", "channels=1,height=3,width=4,k=2",
                             "channels=2,height=5,width=5,k=5", "channels=3,height=7,width=4,k=3",
                             "channels=5,height=9,width=6,k=1", "channels=2,height=40,width=3,k=3",
                             "channels=67,height=3,width=5,k=2", "channels=2,height=19,width=35,k=3",
                             "channels=1,height=33,width=35,k=32", "channels=1,height=2,width=1027,k=2",
                             "channels=2,height=41,width=13,k=7"},
                // The first has more rows than gridDim.y can count.
                .large = {"channels=547,height=11,width=12,k=11", measured},
                .gpu = {"channels=2,height=70001,width=13,k=4", "channels=1000,height=47,width=51,k=19"},
                .benchmark = {"channels=16,height=224,width=224,k=7", headline},
                .repeating = {"channels", "height"}},
      .goals = {{Measure::Parallel, 20000, measured},
                {Measure::OwnKernels, 0, measured},
                {Measure::Coalesced, 2.5, measured},
                {Measure::Pace, 620, measured, headline}},
      .trial = trial,
      .limits = {{"channels", 1, 1000},
                 {"height", 1, 70'001},
                 {"width", 1, 1027},
                 {"k", 1, 32},
                 {"height*width", 1, 1'000'000}},
      .broken_rule = broken_rule,
  };
}
