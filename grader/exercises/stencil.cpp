#include <pmpp/exercise.h>

#include <cmath>

using namespace pmpp;

namespace {

void trial(Trial& t) {
  const int nz = t.size("nz"), ny = t.size("ny"), nx = t.size("nx");
  const auto center = float(t.random().uniform(-2, -1)), neighbor = float(t.random().uniform(0.25, 0.75));
  const auto in = t.input<float>("in", {nz, ny, nx}, normal());
  const auto out = t.output<float>("out", {nz, ny, nx});
  t.solve(in, out, nz, ny, nx, center, neighbor);

  const Index plane = Index{ny} * nx;
  t.expect(out, [&](Index i) {
    const Index z = i / plane, y = i / nx % ny, x = i % nx;
    if (z == 0 || z == nz - 1 || y == 0 || y == ny - 1 || x == 0 || x == nx - 1) return exactly(in[i]);
    double value = double{center} * in[i], magnitude = std::abs(value);
    for (const Index step : {Index{1}, Index{nx}, plane}) {
      value += neighbor * (double{in[i - step]} + in[i + step]);
      magnitude += neighbor * (std::abs(in[i - step]) + std::abs(in[i + step]));
    }
    // A term is rounded at most seven times: a product and six additions.
    return Expected{value, 16 * FLOAT_ROUNDING * magnitude};
  });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "04-convolution",
      .position = 3,
      .summary = "one seven-point sweep over a 3D grid",
      .parameters = "const float* in, float* out, int nz, int ny, int nx, float center, float neighbor",
      .cases = {.required = {"nz=1,ny=1,nx=1", "nz=3,ny=3,nx=3", "nz=4,ny=5,nx=7", "nz=1,ny=9,nx=5", "nz=9,ny=1,nx=5",
                             "nz=5,ny=9,nx=1", "nz=2,ny=2,nx=35", "nz=131,ny=4,nx=3", "nz=3,ny=3,nx=1025",
                             "nz=32,ny=32,nx=32", "nz=19,ny=37,nx=67"},
                .large = {"nz=64,ny=64,nx=64", "nz=3,ny=65539,nx=3", "nz=97,ny=103,nx=107"},
                .gpu = {"nz=251,ny=257,nx=263"},
                .benchmark = {"nz=256,ny=256,nx=256", "nz=512,ny=512,nx=512"},
                .repeating = {"nz", "ny", "nx"}},
      .goals = {{Measure::Parallel, 20000, "nz=64,ny=64,nx=64"},
                {Measure::OwnKernels, 0, "nz=64,ny=64,nx=64"},
                {Measure::Reuse, 16, "nz=64,ny=64,nx=64"},
                {Measure::Pace, 1500, "nz=64,ny=64,nx=64", "nz=512,ny=512,nx=512"}},
      .trial = trial,
      .limits = {{"nz", 1, 1024}, {"ny", 1, 131'072}, {"nx", 1, 131'072}, {"nz*ny*nx", 1, 134'217'728}},
  };
}
