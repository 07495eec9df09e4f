#include <pmpp/exercise.h>

#include <cmath>

using namespace pmpp;

namespace {

/// For a solution that does all the rounds at once, with a power of two from `exp2f` or `powf`.
constexpr Index SPARE_ROUNDINGS = 16;

void trial(Trial& t) {
  const int n = t.size("n"), rounds = t.size("rounds");
  // Each round halves the distance to 1/2. Inputs start far enough away that every round shows in the output.
  const double shrinking = std::ldexp(1, -rounds);
  const auto in = t.pinned(t.input<float>("host_in", {n}, uniform(-8 / shrinking, 8 / shrinking)));
  const auto out = t.pinned(t.output<float>("host_out", {n}));
  t.solve(in, out, n, rounds);
  t.expect(out, [&](Index i) {
    return float_sum((in[i] - 0.5) * shrinking + 0.5, std::abs(in[i]) * shrinking + 1, rounds + SPARE_ROUNDINGS);
  });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "21-streams",
      .position = 1,
      .summary = "overlap copies to and from the host with kernels",
      .parameters = "const float* host_in, float* host_out, int n, int rounds",
      .cases = {.required = {"n=1,rounds=1", "n=3,rounds=2", "n=33,rounds=0", "n=257,rounds=7", "n=67,rounds=100",
                             "n=1025,rounds=33", "n=4096,rounds=4", "n=20011,rounds=3"},
                // How a solution cuts its chunks may depend on n, so the pace is scaled to a shape of almost this size.
                .large = {"n=8388593,rounds=4"},
                .gpu = {"n=67108859,rounds=100"},
                .benchmark = {"n=8388608,rounds=4", "n=33554432,rounds=4"},
                .repeating = {"n"}},
      // Overlap can at best halve the time, so the limit of the pace lies between that and no overlap.
      .goals = {{Measure::Parallel, 200000, "n=8388593,rounds=4"},
                {Measure::OwnKernels, 0, "n=8388593,rounds=4"},
                {Measure::FewPasses, 2.5, "n=8388593,rounds=4"},
                {Measure::Pace, 1050, "n=8388593,rounds=4", "n=8388608,rounds=4"}},
      .trial = trial,
      .limits = {{"n", 1, 67'108'864}, {"rounds", 0, 100}},
  };
}
