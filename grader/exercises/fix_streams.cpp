#include <pmpp/exercise.h>

using namespace pmpp;

namespace {

void trial(Trial& t) {
  const int n = t.size("n"), entries = t.size("entries");
  const auto codes = t.pinned(t.input<int>("host_codes", {n}, whole(0, entries - 1)));
  const auto table = t.pinned(t.input<float>("host_table", {entries}, normal()));
  const auto out = t.pinned(t.output<float>("host_out", {n}));
  t.solve(codes, table, out, n, entries);
  t.expect(out, [&](Index i) { return exactly(table[codes[i]]); });
}

double trips(const Counters& c) {
  return (c("uploaded_bytes") + c("downloaded_bytes")) / (c("input_bytes") + c("output_bytes"));
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const CustomMeasure one_trip = {
      .unit = "bytes copied to or from the GPU for each byte of the arrays",
      .explanation = "The link to the host is the slowest part. Send each chunk once, and fetch its results once.",
      .figure = trips};
  exercise = {
      .chapter = "22-debugging",
      .position = 5,
      .summary = "repair the order of copies and kernels in three streams",
      .parameters = "const int* host_codes, const float* host_table, float* host_out, int n, int entries",
      .cases = {.required = {"n=1,entries=1", "n=2,entries=5", "n=33,entries=7", "n=257,entries=1024",
                             "n=4097,entries=33", "n=20011,entries=257"},
                .large = {"n=262144,entries=256"},
                .gpu = {"n=67108859,entries=1024"},
                .benchmark = {"n=4194304,entries=256", "n=33554432,entries=256"},
                .repeating = {"n"}},
      .goals = {{Measure::Parallel, 20000, "n=262144,entries=256"},
                {Measure::OwnKernels, 0, "n=262144,entries=256"},
                {.measure = Measure::Custom,
                 .limit = 1.25,
                 .at = "n=262144,entries=256",
                 .name = "one trip",
                 .custom = one_trip},
                {Measure::Pace, 3800, "n=262144,entries=256", "n=33554432,entries=256"}},
      .trial = trial,
  };
}
