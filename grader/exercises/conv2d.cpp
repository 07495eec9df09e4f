#include <pmpp/exercise.h>

#include "common/matrix_product.h"
#include "common/rules.h"

using namespace pmpp;

namespace {

/// For a sum of products of standard normals, whose typical size is the root of their number. An FFT spreads its error
/// evenly over a tile, so the bound is the same for every output. The first part is for an FFT or a Winograd transform;
/// the second is for a serial sum, whose roundings make a random walk.
double tolerance(Index terms) {
  const double typical = std::sqrt(double(terms));
  return (512 + 16 * typical) * FLOAT_ROUNDING * typical;
}

void trial(Trial& t) {
  const int batch = t.size("batch"), channels = t.size("channels"), k = t.size("k");
  const int height = t.size("height"), width = t.size("width");
  const Index out_height = height - k + 1, out_width = width - k + 1;
  // An FFT is not exact even on whole numbers, but the tolerance is far below the 1 that a lost term costs.
  const Fill fill = t.has("whole") ? whole(-1, 1) : normal();
  const auto in = t.input<float>("in", {batch, channels, height, width}, fill);
  const auto filter = t.input<float>("filter", {channels, channels, k, k}, fill);
  const auto out = t.output<float>("out", {batch, channels, out_height, out_width});
  t.solve(in, filter, out, batch, channels, height, width, k);

  // Each column of `windows` holds the inputs that one output position sees, in the order of a filter's weights.
  const Index plane = Index{height} * width, pixels = out_height * out_width, terms = Index{channels} * k * k;
  const Matrix windows{in.data, offsets_along({{channels, plane}, {k, width}, {k, 1}}),
                       offsets_along({{batch, channels * plane}, {out_height, width}, {out_width, 1}})};
  const auto values = product(t, row_major(filter.data, channels, terms), windows);
  t.expect(out, [&](Index i) {
    const Index image = i / pixels / channels, channel = i / pixels % channels;
    return Expected{values[(channel * batch + image) * pixels + i % pixels], tolerance(terms)};
  });
}

double direct_operations(const Trial& t) {
  const double k = t.size("k"), channels = t.size("channels");
  return 2 * k * k * channels * channels * t.size("batch") * (t.size("height") - k + 1) * (t.size("width") - k + 1);
}

std::string broken_rule(const Trial& t) {
  return must(t.size("k") <= t.size("height") && t.size("k") <= t.size("width"), "k is at most height and width");
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const std::string measured = "batch=2,channels=16,height=32,width=32,k=4";
  exercise = {
      .chapter = "04-convolution",
      .position = 5,
      .summary = "a convolution layer of a neural network",
      .parameters =
          "const float* in, const float* filter, float* out, "
          "int batch, int channels, int height, int width, int k",
      .cases = {.required = {"batch=1,channels=1,height=1,width=1,k=1", "batch=1,channels=1,height=4,width=7,k=2",
                             "batch=1,channels=2,height=5,width=5,k=5", "batch=3,channels=5,height=9,width=6,k=1",
                             "batch=1,channels=1,height=3,width=1027,k=3",
                             "batch=2,channels=3,height=37,width=71,k=3,whole",
                             "batch=1,channels=2,height=33,width=35,k=32", "batch=1,channels=1,height=73,width=41,k=7",
                             "batch=1,channels=16,height=32,width=32,k=4"},
                .large = {"batch=1,channels=1,height=65541,width=4,k=2",
                          "batch=1,channels=1,height=1022,width=1032,k=2,whole",
                          "batch=1,channels=1,height=67,width=98,k=32", "batch=1,channels=67,height=9,width=11,k=3",
                          "batch=2,channels=2,height=150,width=120,k=12",
                          "batch=4,channels=1,height=175,width=125,k=12,whole",
                          "batch=1,channels=33,height=30,width=32,k=28", measured,
                          "batch=1,channels=32,height=64,width=64,k=4"},
                .gpu = {"batch=2,channels=32,height=64,width=64,k=8", "batch=1,channels=64,height=128,width=128,k=8",
                        "batch=3,channels=37,height=131,width=197,k=19",
                        "batch=1,channels=128,height=128,width=128,k=32,whole"},
                .benchmark = {"batch=4,channels=64,height=128,width=128,k=8",
                              "batch=4,channels=64,height=128,width=128,k=16",
                              "batch=2,channels=128,height=256,width=256,k=16",
                              "batch=1,channels=128,height=256,width=256,k=32"},
                .repeating = {"batch", "channels"}},
      .goals = {{Measure::Parallel, 100000, measured},
                {Measure::OwnKernels, 0, measured},
                {Measure::Reuse, 800, measured},
                {Measure::Pace, 22000, "batch=1,channels=32,height=64,width=64,k=4",
                 "batch=4,channels=32,height=512,width=512,k=4"}},
      .trial = trial,
      .operations = direct_operations,
      .limits = {{"batch", 1, 4},
                 {"channels", 1, 128},
                 {"height", 1, 131'072},
                 {"width", 1, 131'072},
                 {"k", 1, 32},
                 {"batch*channels*height*width", 1, 16'777'216}},
      .broken_rule = broken_rule,
  };
}
