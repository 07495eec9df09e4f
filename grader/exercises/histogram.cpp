#include <pmpp/exercise.h>

using namespace pmpp;

namespace {

constexpr int BINS = 256;

void trial(Trial& t) {
  const int n = t.size("n");
  // `same` per cent of the bytes are set to one value, which crowds its bin and overflows a narrow counter.
  const double share = t.size("same") / 100.0;
  const Index common = t.random().integer(0, BINS - 1);
  const auto data = t.input<std::uint8_t>("data", {n}, [=](Random& random, Index) {
    return double(random.chance(share) ? common : random.integer(0, BINS - 1));
  });
  const auto bins = t.output<unsigned long long>("bins", {BINS});
  t.solve(data, bins, n);

  Index counts[BINS] = {};
  for (Index i = 0; i < n; ++i) ++counts[data[i]];
  t.expect(bins, [&](Index bin) { return exactly(double(counts[bin])); });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "05-histogram",
      .position = 1,
      .summary = "count how often each byte value occurs",
      .parameters = "const unsigned char* data, unsigned long long* bins, int n",
      .cases = {.required = {"n=1,same=0", "n=7,same=40", "n=33,same=100", "n=257,same=0", "n=1025,same=90",
                             "n=5120,same=10", "n=7840,same=10", "n=16411,same=0", "n=30080,same=40",
                             "n=100000,same=90"},
                .large = {"n=1048583,same=100", "n=1310720,same=10"},
                .gpu = {"n=67108879,same=90"},
                .benchmark = {"n=1310720,same=10", "n=2621440,same=10", "n=2621440,same=40", "n=2621440,same=90",
                              "n=5242880,same=10", "n=10485760,same=10"},
                .repeating = {"n"}},
      .goals = {{Measure::Parallel, 6000, "n=1310720,same=10"},
                {Measure::OwnKernels, 0, "n=1310720,same=10"},
                {Measure::Coalesced, 2.5, "n=1310720,same=10"},
                {Measure::FewAtomics, 0.45, "n=1310720,same=10"},
                {Measure::Pace, 68, "n=1310720,same=10", "n=10485760,same=10"}},
      .trial = trial,
      .limits = {{"n", 1, 67'108'879}, {"same", 0, 100}},
  };
}
