#include <pmpp/exercise.h>

#include <cmath>

#include "common/rules.h"
#include "common/running.h"
#include "common/sums.h"

using namespace pmpp;

namespace {

/// A term may also be rounded this often as groups of earlier terms are added to it, at each level of a scan.
constexpr double EARLIER_GROUPS = 64;
/// Covers a product of factors that underflows.
constexpr double UNDERFLOW_ERROR = 1e-30;

/// In exact cases a factor is 1 or -1, so nothing is rounded or forgotten, and the order of the steps still matters.
Fill factors(Trial& t) {
  if (t.has("resets")) return whole(-1, 1);
  if (is_exact(t)) return [](Random& random, Index) { return random.chance(0.5) ? 1 : -1; };
  return t.has("signed") ? uniform(-1, 1) : uniform(0.9, 1);
}

/// h[t] is a sum of terms, each an element of b times all the later factors.
struct State {
  double h = 0;
  double magnitude = 0;  ///< the sum of the terms' absolute values
  double aged = 0;       ///< the same, with each counted once for every step since it came in
};

void trial(Trial& t) {
  const int rows = t.size("rows"), cols = t.size("cols");
  const auto a = t.input<float>("a", {rows, cols}, factors(t));
  const auto b = t.input<float>("b", {rows, cols}, terms(t, cols, normal()));
  const auto h = t.output<float>("h", {rows, cols});
  t.solve(a, b, h, rows, cols);

  const auto state_at = running_states<State>(t, rows, cols, [&](State last, Index i) {
    const double factor = a[i], decay = std::abs(factor);
    return State{factor * last.h + b[i], decay * last.magnitude + std::abs(b[i]), decay * (last.aged + last.magnitude)};
  });
  const bool exact = is_exact(t);
  t.expect(h, [&](Index i) {
    const State state = state_at(i);
    // However the steps are bracketed, each costs an older term at most one multiplication and one addition.
    const double tolerance = FLOAT_ROUNDING * (2 * state.aged + EARLIER_GROUPS * state.magnitude) + UNDERFLOW_ERROR;
    return exact ? exactly(state.h) : Expected{state.h, tolerance};
  });
}

std::string broken_rule(const Trial& t) {
  return first_broken({broken_sum_rule(t, "cols"), at_most_one(t, {"resets", "signed"})});
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "07-scan",
      .position = 4,
      .summary = "a linear recurrence along each row",
      .parameters = "const float* a, const float* b, float* h, int rows, int cols",
      .cases = {.required = {"rows=1,cols=1", "rows=2,cols=7,whole", "rows=37,cols=1", "rows=3,cols=33,signed",
                             "rows=2,cols=67,fine", "rows=5,cols=257,resets,whole", "rows=259,cols=5,whole",
                             "rows=2,cols=1024", "rows=3,cols=1025,signed", "rows=2,cols=4097,whole",
                             "rows=1,cols=20011,whole"},
                .large = {"rows=2,cols=70001,whole", "rows=32,cols=16384"},
                .gpu = {"rows=1000003,cols=35,whole", "rows=33,cols=1000000,whole"},
                .benchmark = {"rows=65536,cols=1024", "rows=4096,cols=16384"},
                .repeating = {"rows"}},
      .goals = {{Measure::Parallel, 60000, "rows=32,cols=16384"},
                {Measure::OwnKernels, 0, "rows=32,cols=16384"},
                {Measure::Coalesced, 2, "rows=32,cols=16384"},
                {Measure::FewPasses, 3, "rows=32,cols=16384"},
                {Measure::Pace, 720, "rows=32,cols=16384", "rows=4096,cols=16384"}},
      .trial = trial,
      .limits = {{"rows", 1, 1'048'560}, {"cols", 1, 1'048'560}, {"rows*cols", 1, 268'435'456}},
      .broken_rule = broken_rule,
  };
}
