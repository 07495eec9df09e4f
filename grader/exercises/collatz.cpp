#include <pmpp/exercise.h>

#include <array>
#include <bit>

#include "common/rules.h"

using namespace pmpp;

namespace {

constexpr Index LARGEST_START = 0xffffffff;
/// No steps; a top bit; the largest start; a climb to 7e18, which a double cannot hold; and 1,050 steps.
constexpr std::array<Index, 5> AWKWARD = {1, 0x80000000, LARGEST_START, 1410123943, 2610744987};

Fill starts(const Trial& t) {
  if (t.has("counting")) return [](Random&, Index i) { return static_cast<double>(i + 1); };
  if (t.has("awkward")) return [](Random&, Index i) { return static_cast<double>(AWKWARD[i % AWKWARD.size()]); };
  if (t.has("ones")) return whole(1, 1);
  if (!t.has("uneven")) return whole(1, LARGEST_START);
  return [](Random& random, Index) {
    return static_cast<double>(random.integer(1, random.chance(1.0 / 16) ? LARGEST_START : 16));
  };
}

int steps_from(std::uint64_t x) {
  int steps = 0;
  for (;; x = 3 * x + 1, ++steps) {
    const int halvings = std::countr_zero(x);
    x >>= halvings;
    steps += halvings;
    if (x == 1) return steps;
  }
}

void trial(Trial& t) {
  const int n = t.size("n");
  const auto start = t.input<unsigned>("start", {n}, starts(t));
  const auto steps = t.output<int>("steps", {n});
  t.solve(start, steps, n);
  t.expect(steps, [&](Index i) { return exactly(steps_from(start[i])); });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const CustomMeasure few_instructions = {
      .unit = "warp instructions for each start",
      .explanation =
          "An instruction costs a warp the same with one lane at work as with 32. Give the lanes of a warp "
          "similar amounts of work.",
      .figure = [](const Counters& c) { return c("warp_instructions") / c("input_elements"); },
      .line_cost = [](const Counters& c) { return c("warp_instructions"); }};
  exercise = {
      .chapter = "14-performance",
      .position = 2,
      .summary = "count the steps of loops whose lengths differ widely",
      .parameters = "const unsigned* start, int* steps, int n",
      .cases = {.required = {"n=1,counting", "n=7,counting", "n=5,awkward", "n=33", "n=257,counting", "n=67,awkward",
                             "n=1025,ones", "n=4097,uneven"},
                // In the first, every start is slow, so a list of the slow ones needs room for all.
                .large = {"n=16411", "n=262144,uneven"},
                .gpu = {"n=16777259,uneven"},
                .benchmark = {"n=4194304", "n=33554432,uneven"},
                .repeating = {"n"}},
      .goals = {{Measure::Parallel, 500000, "n=262144,uneven"},
                {Measure::OwnKernels, 0, "n=262144,uneven"},
                {.measure = Measure::Custom,
                 .limit = 40,
                 .at = "n=262144,uneven",
                 .name = "few instructions",
                 .custom = few_instructions},
                {Measure::Pace, 3000, "n=262144,uneven", "n=33554432,uneven"}},
      .trial = trial,
      .limits = {{"n", 1, 33'554'432}},
      .broken_rule = [](const Trial& t) { return at_most_one(t, {"counting", "awkward", "ones", "uneven"}); },
  };
}
