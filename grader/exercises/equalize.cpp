#include <pmpp/exercise.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "common/rules.h"

using namespace pmpp;

namespace {

constexpr Index WHITE = 255;
/// A prime above every n, so multiplying by it shuffles the numbers below n.
constexpr Index SHUFFLE = 2654435761;

Fill pixels(Trial& t, Index n) {
  const auto grey = double(t.random().integer(100, 150));
  const Index shift = t.random().integer(0, n - 1);
  const auto rank = [=](Index i) { return (i * SHUFFLE + shift) % n; };
  if (t.has("blank")) return [=](Random&, Index) { return grey; };
  if (t.has("speck")) return [=](Random&, Index i) { return i == n - 1 ? grey - 1 : grey; };
  // Every quotient is a whole number, so one lost pixel or a rounded reciprocal takes it down a level.
  if (t.has("level"))
    return [=](Random&, Index i) { return double(std::max<Index>(WHITE - rank(i) / (n / (WHITE + 1)), 0)); };
  // Every quotient is just short of a whole number, so one doubled pixel or a rounded division takes it up a level.
  if (t.has("brink"))
    return [=](Random&, Index i) { return double(rank(i) == 0 ? 0 : std::min(1 + WHITE * rank(i) / (n - 1), WHITE)); };
  return [=](Random& random, Index) { return grey + std::round(std::clamp(random.normal(0, 16), -40.0, 40.0)); };
}

void trial(Trial& t) {
  const int n = t.size("n");
  const auto in = t.input<std::uint8_t>("in", {n}, pixels(t, n));
  const auto out = t.output<std::uint8_t>("out", {n});
  t.solve(in, out, n);

  std::array<Index, WHITE + 1> at_most{};
  for (Index i = 0; i < n; ++i) ++at_most[in[i]];
  std::partial_sum(at_most.begin(), at_most.end(), at_most.begin());
  const Index darkest = *std::ranges::upper_bound(at_most, 0);
  t.expect(out, [&](Index i) {
    const Index level = darkest == n ? in[i] : WHITE * (at_most[in[i]] - darkest) / (n - darkest);
    return exactly(double(level));
  });
}

std::string broken_rule(const Trial& t) {
  return first_broken({at_most_one(t, {"blank", "speck", "level", "brink"}),
                       must(!t.has("level") || t.size("n") > WHITE, "with level, n is at least 256")});
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const std::string measured = "n=1048576";
  const CustomMeasure downloads = {
      .unit = "bytes copied to the host",
      .explanation = "The GPU stands idle while the host waits for a copy. Let a kernel take the small step too.",
      .figure = [](const Counters& c) { return c("downloaded_bytes"); }};
  exercise = {
      .chapter = "05-histogram",
      .position = 2,
      .summary = "spread an image's grey levels evenly",
      .parameters = "const unsigned char* in, unsigned char* out, int n",
      .cases = {.required = {"n=1", "n=2,speck", "n=7", "n=33,blank", "n=257,level", "n=1023", "n=1025,speck",
                             "n=4099,brink", "n=10496,level", "n=12547,level", "n=30011", "n=70001,blank"},
                // In the last, 255 times a count does not fit in 32 bits, with or without a sign.
                .large = {"n=1000003,brink", measured, "n=16850003,brink"},
                .gpu = {"n=67108879,level", "n=268435456,speck", "n=268435455,brink"},
                .benchmark = {"n=8294400", "n=67108864"},
                .repeating = {"n"}},
      .goals = {{Measure::Parallel, 30000, measured},
                {Measure::OwnKernels, 0, measured},
                {Measure::FewAtomics, 0.45, measured},
                {.measure = Measure::Custom, .limit = 0, .at = measured, .name = "no round trip", .custom = downloads},
                {Measure::Pace, 270, measured, "n=67108864"}},
      .trial = trial,
      .limits = {{"n", 1, 268'435'456}},
      .broken_rule = broken_rule,
  };
}
