#include <pmpp/exercise.h>

using namespace pmpp;

namespace {

void trial(Trial& t) {
  const int n = t.size("n"), fields = t.size("fields");
  const auto in = t.input<float>("in", {n, fields}, normal());
  const auto out = t.output<float>("out", {fields, n});
  t.solve(in, out, n, fields);
  t.expect(out, [&](Index i) { return exactly(in[i % n * fields + i / n]); });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const CustomMeasure wide_loads = {
      .unit = "bytes for each request to load from global memory",
      .bound = Bound::AtLeast,
      .explanation = "A warp that loads floats asks for 128 bytes at a time. With float4 it asks for 512.",
      .figure = [](const Counters& c) { return c("global_load_distinct_bytes") / c("global_load_requests"); },
      .line_cost = [](const Counters& c) { return c("global_load_requests"); }};
  exercise = {
      .chapter = "14-performance",
      .position = 1,
      .summary = "turn an array of records into an array for each field",
      .parameters = "const float* in, float* out, int n, int fields",
      // Every number of fields has a case, since a solution may have a kernel for each.
      .cases = {.required = {"n=1,fields=1", "n=1,fields=16", "n=5,fields=3", "n=4,fields=4", "n=33,fields=2",
                             "n=31,fields=5", "n=65,fields=6", "n=1027,fields=1", "n=129,fields=9", "n=130,fields=10",
                             "n=255,fields=11", "n=256,fields=12", "n=257,fields=13", "n=515,fields=8",
                             "n=513,fields=14", "n=1025,fields=7", "n=1023,fields=15", "n=4099,fields=4",
                             "n=2049,fields=16"},
                // The last has more tiles of 32 records than a grid has rows.
                .large = {"n=40000,fields=7", "n=32768,fields=16", "n=2097187,fields=1"},
                .gpu = {"n=33554393,fields=5", "n=16777213,fields=16"},
                .benchmark = {"n=33554432,fields=3", "n=8388608,fields=16"},
                .repeating = {"n"}},
      .goals = {{Measure::Parallel, 10000, "n=32768,fields=16"},
                {Measure::OwnKernels, 0, "n=32768,fields=16"},
                {Measure::Coalesced, 2.5, "n=40000,fields=7"},
                {.measure = Measure::Custom,
                 .limit = 200,
                 .at = "n=40000,fields=7",
                 .name = "wide loads",
                 .custom = wide_loads},
                {Measure::ConflictFree, 4.5, "n=32768,fields=16"},
                {Measure::Pace, 900, "n=32768,fields=16", "n=8388608,fields=16"}},
      .trial = trial,
      .limits = {{"n", 1, 33'554'432}, {"fields", 1, 16}, {"n*fields", 1, 268'435'456}},
  };
}
