#include <pmpp/exercise.h>

#include <algorithm>

using namespace pmpp;

namespace {

// With 14 bits a pixel, every window's sum is exact in float in any order, a running sum too, but not in half or tf32.
constexpr int LEVELS = 1 << 14;
// Admits a rounding for each of a window's 289 pixels, for code that scales them before it adds.
constexpr double TOLERANCE = 2e-5;

/// The positions within `radius` of `at` that lie in [0, size).
struct Window {
  Index first, last;
  Window(Index at, Index radius, Index size)
      : first(std::max<Index>(at - radius, 0)), last(std::min(at + radius, size - 1)) {}
  Index count() const { return last - first + 1; }
};

void trial(Trial& t) {
  const int height = t.size("height"), width = t.size("width"), radius = t.size("radius");
  const auto in = t.input<float>("in", {height, width},
                                 [](Random& random, Index) { return double(random.integer(0, LEVELS - 1)) / LEVELS; });
  const auto out = t.output<float>("out", {height, width});
  t.solve(in, out, height, width, radius);

  const auto row_sums = t.tabulate(in.size, [&](Index i) {
    const Index x = i % width;
    const Window cols(x, radius, width);
    double sum = 0;
    for (Index col = cols.first; col <= cols.last; ++col) sum += in[i - x + col];
    return sum;
  });
  t.expect(out, [&](Index i) {
    const Index y = i / width, x = i % width;
    const Window rows(y, radius, height), cols(x, radius, width);
    double sum = 0;
    for (Index row = rows.first; row <= rows.last; ++row) sum += row_sums[row * width + x];
    return Expected{sum / double(rows.count() * cols.count()), TOLERANCE};
  });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "02-grids",
      .position = 2,
      .summary = "average each pixel with its neighbours",
      .parameters = "const float* in, float* out, int height, int width, int radius",
      .cases = {.required = {"height=1,width=1,radius=0", "height=3,width=5,radius=1", "height=5,width=3,radius=8",
                             "height=1,width=67,radius=5", "height=67,width=1,radius=6", "height=17,width=33,radius=0",
                             "height=33,width=65,radius=2", "height=131,width=37,radius=3",
                             "height=5,width=1025,radius=7", "height=64,width=64,radius=4",
                             "height=71,width=97,radius=8"},
                .large = {"height=65539,width=3,radius=1", "height=256,width=256,radius=8",
                          "height=1021,width=1031,radius=1"},
                .gpu = {"height=3,width=65539,radius=8", "height=4099,width=4111,radius=5"},
                .benchmark = {"height=2048,width=2048,radius=2", "height=8192,width=8192,radius=1",
                              "height=8192,width=8192,radius=8"},
                .repeating = {"height", "width"}},
      .goals = {{Measure::Parallel, 50000, "height=256,width=256,radius=8"},
                {Measure::OwnKernels, 0, "height=256,width=256,radius=8"},
                {Measure::Reuse, 500, "height=256,width=256,radius=8"},
                {Measure::Pace, 2100, "height=256,width=256,radius=8", "height=8192,width=8192,radius=8"}},
      .trial = trial,
      .limits = {{"height", 1, 131'072}, {"width", 1, 131'072}, {"height*width", 1, 67'108'864}, {"radius", 0, 8}},
  };
}
