#include <pmpp/exercise.h>

#include <array>
#include <cmath>

using namespace pmpp;

namespace {

/// In one term. The power triples the error of a reciprocal root, and `__powf` loses up to about 50 more.
constexpr Index ROUNDINGS_OF_A_TERM = 128;

struct Pull {
  std::array<double, 3> sum{}, magnitude{};
};

/// Bodies lie in a unit cube. The softening is so small that each one's pull on its nearest neighbours is far beyond
/// the tolerance, at every size.
Fill make_bodies(const Trial& t) {
  const double corner = t.has("far") ? 1000 : -0.5;
  const bool stacked = t.has("stacked"), massless = t.has("massless");
  return [=](Random& random, Index i) {
    if (i % 4 == 3) return massless && random.chance(0.5) ? 0 : random.uniform(0.5, 2);
    return corner + (stacked ? static_cast<double>(random.integer(0, 1)) : random.uniform());
  };
}

Pull pull_on(const Array<float>& bodies, Index i, double softening) {
  const double x = bodies[4 * i], y = bodies[4 * i + 1], z = bodies[4 * i + 2];
  Pull pull;
  for (Index at = 0; at < bodies.size; at += 4) {
    const double dx = bodies[at] - x, dy = bodies[at + 1] - y, dz = bodies[at + 2] - z;
    const double squared = dx * dx + dy * dy + dz * dz + softening * softening;
    const double scale = bodies[at + 3] / (squared * std::sqrt(squared));
    const auto add = [&](int axis, double term) {
      pull.sum[axis] += term;
      pull.magnitude[axis] += std::abs(term);
    };
    add(0, dx * scale);
    add(1, dy * scale);
    add(2, dz * scale);
  }
  return pull;
}

void trial(Trial& t) {
  const int n = t.size("n");
  const auto softening = static_cast<float>(t.random().uniform(0.004, 0.008) * (t.has("soft") ? 200 : 1));
  const auto bodies = t.input<float>("bodies", {n, 4}, make_bodies(t));
  const auto accel = t.output<float>("accel", {n, 4});
  t.solve(bodies, accel, n, softening);

  const auto pulls = t.tabulate(n, [&](Index i) { return pull_on(bodies, i, softening); });
  t.expect(accel, [&](Index i) {
    if (i % 4 == 3) return exactly(0);
    return float_sum(pulls[i / 4].sum[i % 4], pulls[i / 4].magnitude[i % 4], n + ROUNDINGS_OF_A_TERM);
  });
}

double bytes_loaded(const Counters& c) {
  return c("global_load_bytes") + c("shared_load_bytes") + c("local_load_bytes") + c("divergent_constant_bytes");
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const CustomMeasure few_loads = {
      .unit = "bytes loaded from global or shared memory for each pair",
      .explanation = "Let a thread use each body that it loads for several of its own.",
      .figure = [](const Counters& c) { return bytes_loaded(c) / std::pow(c("input_elements") / 4, 2); },
      .line_cost = bytes_loaded};
  exercise = {
      .chapter = "14-performance",
      .position = 3,
      .summary = "the pull of every body on every other",
      .parameters = "const float4* bodies, float4* accel, int n, float softening",
      .cases = {.required = {"n=1", "n=2", "n=3,soft", "n=33", "n=37,stacked", "n=67,far", "n=129,massless", "n=256",
                             "n=257,soft", "n=515"},
                .large = {"n=1031", "n=2048"},
                .gpu = {"n=50021"},
                .benchmark = {"n=16384", "n=65536"},
                .repeating = {"n"}},
      .goals = {{Measure::Parallel, 400000, "n=2048"},
                {Measure::OwnKernels, 0, "n=2048"},
                {.measure = Measure::Custom, .limit = 10, .at = "n=2048", .name = "few loads", .custom = few_loads},
                {Measure::Pace, 6000, "n=2048", "n=65536"}},
      .trial = trial,
      .operations = [](const Trial& t) { return 20.0 * t.size("n") * t.size("n"); },
      .limits = {{"n", 1, 65'536}},
  };
}
