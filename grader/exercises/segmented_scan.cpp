#include <pmpp/exercise.h>

#include "common/rules.h"
#include "common/running.h"
#include "common/sums.h"

using namespace pmpp;

namespace {

/// In a `mixed` case, stretches of this length take turns to be part of one long segment and to hold many short ones.
constexpr Index STRETCH = 100003;
/// A scan may get a prefix by subtracting later elements of the segment from a longer one, and take on their roundings.
constexpr Index LATER_TERMS = 64;
/// In a `spike` case, the first element is so large that even a double cannot add an ordinary one to it.
constexpr double SPIKE = 0x1p70;

/// A head is any byte but 0. `length` is the mean length of a segment, or the exact one in a `regular` case.
Fill some_heads(Trial& t) {
  if (t.has("unbroken")) return {};
  if (t.has("mixed")) {
    return [](Random& random, Index i) { return i / STRETCH % 2 == 1 && random.chance(1.0 / 16) ? 1 : 0; };
  }
  const Index length = t.size("length");
  if (t.has("regular")) return [=](Random&, Index i) { return i % length == 0 ? 1 : 0; };
  return whole(1, 255, 1 / static_cast<double>(length));
}

struct Segment {
  double sum = 0;
  Index terms = 0;
};

void trial(Trial& t) {
  const int n = t.size("n");
  const auto x = t.input<float>("x", {n}, terms(t, n, normal()));
  const auto heads = t.input<std::uint8_t>("heads", {n}, some_heads(t));
  const auto y = t.output<float>("y", {n});
  if (t.has("spike")) {
    x[0] = SPIKE;
    heads[1] = 1;
  }
  t.solve(x, heads, y, n);

  const auto segment_at = running_states<Segment>(t, 1, n, [&](Segment before, Index i) {
    return heads[i] != 0 ? Segment{x[i], 1} : Segment{before.sum + x[i], before.terms + 1};
  });
  const bool exact = is_exact(t);
  t.expect(y, [&](Index i) {
    const Segment segment = segment_at(i);
    const Index count = segment.terms + LATER_TERMS;  // their variance is 1, so this is also the sum of their squares
    return exact ? exactly(segment.sum) : signed_float_sum(segment.sum, static_cast<double>(count), count);
  });
}

std::string broken_rule(const Trial& t) {
  return first_broken({broken_sum_rule(t, "n"), exactly_one(t, {"length", "unbroken", "mixed"}),
                       must(!t.has("regular") || mentions(t, "length"), "regular needs a length"),
                       must(!t.has("spike") || t.size("n") >= 2, "with spike, n is at least 2")});
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "07-scan",
      .position = 3,
      .summary = "running totals that restart",
      .parameters = "const float* x, const unsigned char* heads, float* y, int n",
      .cases = {.required = {"n=1,unbroken", "n=7,length=3,regular,whole", "n=33,length=5,whole", "n=67,length=9,fine",
                             "n=130,length=1", "n=257,length=20,spike", "n=1023,length=40",
                             "n=1025,length=32,regular,whole", "n=2049,unbroken,whole",
                             "n=4097,length=1024,regular,whole", "n=8209,length=3,whole", "n=30011,length=3000,whole"},
                // In the last, a tile of 1,024 or 2,048 cannot hold the totals that the last tiles need.
                .large = {"n=400009,mixed", "n=4200013,unbroken,whole"},
                .gpu = {"n=16777259,length=3000000,whole", "n=268435456,length=50000,whole"},
                .benchmark = {"n=16777216,length=1000", "n=134217728,mixed"},
                .repeating = {"n"}},
      .goals = {{Measure::Parallel, 50000, "n=400009,mixed"},
                {Measure::OwnKernels, 0, "n=400009,mixed"},
                {Measure::WorkEfficient, 320, "n=400009,mixed"},
                {Measure::FewPasses, 4, "n=400009,mixed"},
                {Measure::Pace, 1600, "n=400009,mixed", "n=134217728,mixed"}},
      .trial = trial,
      .limits = {{"n", 1, 268'435'456}, {"length", 1, 268'435'456}},
      .broken_rule = broken_rule,
  };
}
