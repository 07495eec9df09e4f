#include <pmpp/exercise.h>

#include <cmath>
#include <numbers>

using namespace pmpp;

namespace {

constexpr double SMALLEST_HALF = 0x1p-24;

void trial(Trial& t) {
  const int tokens = t.size("tokens"), heads = t.size("heads"), dim = t.size("dim"), pairs = dim / 2;
  // The angles follow no rule, so only the tables can give them.
  std::vector<double> angles(Index{tokens} * pairs);
  for (double& angle : angles) angle = t.random().uniform(0, 2 * std::numbers::pi);
  const auto x = t.input<Half>("x", {tokens, heads, dim}, normal());
  const auto cos = t.input<float>("cos", {tokens, pairs}, [&](Random&, Index i) { return std::cos(angles[i]); });
  const auto sin = t.input<float>("sin", {tokens, pairs}, [&](Random&, Index i) { return std::sin(angles[i]); });
  const auto y = t.output<Half>("y", {tokens, heads, dim});
  t.solve(x, cos, sin, y, tokens, heads, dim);

  t.expect(y, [&](Index i) {
    const Index angle = i / dim / heads * pairs + i % pairs;
    const double partner = i % dim < pairs ? -x[i + pairs] : +x[i - pairs];
    const double along = x[i] * cos[angle], across = partner * sin[angle];
    const Expected sum = float_sum(along + across, std::abs(along) + std::abs(across), 2);
    return Expected{sum.value, sum.tolerance + HALF_ROUNDING * std::abs(sum.value) + SMALLEST_HALF};
  });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const std::string measured = "tokens=128,heads=32,dim=128", headline = "tokens=16384,heads=32,dim=128";
  exercise = {
      .chapter = "20-attention",
      .position = 1,
      .summary = "rotate pairs of elements by their token's angles",
      .parameters = "const half* x, const float* cos, const float* sin, half* y, int tokens, int heads, int dim",
      .cases = {.required = {"tokens=1,heads=1,dim=2", "tokens=2,heads=3,dim=6", "tokens=33,heads=1,dim=64",
                             "tokens=5,heads=9,dim=66", "tokens=17,heads=5,dim=80", "tokens=3,heads=33,dim=128",
                             "tokens=2,heads=128,dim=256"},
                .large = {"tokens=4099,heads=2,dim=10", measured},
                .gpu = {"tokens=131072,heads=3,dim=70", "tokens=4093,heads=127,dim=256"},
                .benchmark = {"tokens=4096,heads=32,dim=64", headline},
                .repeating = {"tokens"}},
      .goals = {{Measure::Parallel, 20000, measured},
                {Measure::OwnKernels, 0, measured},
                {Measure::Coalesced, 6, measured},
                {Measure::Pace, 260, measured, headline}},
      .trial = trial,
      .limits = {{"tokens", 1, 131'072}, {"heads", 1, 128}, {"dim", 2, 256, 2}, {"tokens*heads", 1, 524'288}},
  };
}
