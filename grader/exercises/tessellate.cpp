#include <pmpp/exercise.h>

#include <algorithm>
#include <cmath>

#include "common/rules.h"

using namespace pmpp;

namespace {

/// Times the largest control coordinate. A fast division moves t by 5 roundings, along a slope of up to 4, and the
/// polynomial's coefficients in powers of t are up to 4 as well.
constexpr double TOLERANCE = 64 * FLOAT_ROUNDING;

constexpr Index UNEVEN_POINTS = 20'000, LOPSIDED_POINTS = 500'009;

/// Curves have 2 to `most` points. With `uneven` one in 1,000 has 20,000, and with `lopsided` one has half a million.
Array<int> make_offsets(Trial& t, int curves) {
  const auto offsets = t.input<int>("offsets", {curves + 1});
  const int most = t.size("most"), huge = t.has("lopsided") ? curves / 3 : -1;
  const bool uneven = t.has("uneven");
  for (int curve = 0; curve < curves; ++curve) {
    const Index count = uneven && curve % 1000 == 500 ? UNEVEN_POINTS : t.random().integer(2, most);
    offsets[curve + 1] = offsets[curve] + static_cast<int>(curve == huge ? LOPSIDED_POINTS : count);
  }
  return offsets;
}

void trial(Trial& t) {
  const int curves = t.size("curves");
  const auto control = t.input<float>("control", {Index{3} * curves, 2}, uniform(-100, 100));
  const auto offsets = make_offsets(t, curves);
  const auto points = t.output<float>("points", {offsets[curves], 2});
  t.solve(control, offsets, points, curves);

  std::vector<int> owner;
  owner.reserve(offsets[curves]);
  for (int curve = 0; curve < curves; ++curve) owner.resize(offsets[curve + 1], curve);
  t.expect(points, [&](Index i) {
    const Index point = i / 2, curve = owner[point], first = 6 * curve + i % 2;
    const double along = static_cast<double>(point - offsets[curve]) / (offsets[curve + 1] - offsets[curve] - 1);
    const double a = control[first], b = control[first + 2], c = control[first + 4];
    return Expected{(1 - along) * (1 - along) * a + 2 * (1 - along) * along * b + along * along * c,
                    TOLERANCE * std::max({std::abs(a), std::abs(b), std::abs(c)})};
  });
}

std::string broken_rule(const Trial& t) {
  const Index curves = t.size("curves"), long_curves = t.has("uneven") ? (curves + 499) / 1000 : 0;
  const Index extra = long_curves * UNEVEN_POINTS + (t.has("lopsided") ? LOPSIDED_POINTS : 0);
  return must(curves * t.size("most") + extra <= 134'217'728,
              "there are at most 134,217,728 points, even if each curve is as long as it may be");
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "21-streams",
      .position = 2,
      .summary = "sample curves that need very different numbers of points",
      .parameters = "const float2* control, const int* offsets, float2* points, int curves",
      .cases = {.required = {"curves=1,most=2", "curves=3,most=7", "curves=33,most=2", "curves=33,most=70",
                             "curves=257,most=9", "curves=1025,most=3", "curves=9,most=3000",
                             "curves=503,most=30,uneven"},
                .large = {"curves=15,most=30,lopsided", "curves=16000,most=30,uneven"},
                .gpu = {"curves=2000003,most=2,uneven,lopsided"},
                .benchmark = {"curves=16384,most=2000", "curves=2000000,most=30,uneven"},
                .repeating = {"curves"}},
      .goals = {{Measure::Parallel, 50000, "curves=16000,most=30,uneven"},
                {Measure::OwnKernels, 0, "curves=16000,most=30,uneven"},
                {Measure::Balanced, 5000, "curves=15,most=30,lopsided"},
                {Measure::Pace, 800, "curves=16000,most=30,uneven", "curves=2000000,most=30,uneven"}},
      .trial = trial,
      .limits = {{"curves", 1, 2'097'152}, {"most", 2, 524'288}},
      .broken_rule = broken_rule,
  };
}
