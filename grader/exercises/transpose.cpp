#include <pmpp/exercise.h>

using namespace pmpp;

namespace {

void trial(Trial& t) {
  const int rows = t.size("rows"), cols = t.size("cols");
  const auto in = t.input<float>("in", {rows, cols}, uniform());
  const auto out = t.output<float>("out", {cols, rows});
  t.solve(in, out, rows, cols);
  t.expect(out, [&](Index i) { return exactly(in[i % rows * cols + i / rows]); });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "03-tiling",
      .position = 1,
      .summary = "swap a matrix's rows and columns",
      .parameters = "const float* in, float* out, int rows, int cols",
      .cases = {.required = {"rows=1,cols=1", "rows=4,cols=4", "rows=3,cols=5", "rows=1,cols=67", "rows=67,cols=1",
                             "rows=32,cols=32", "rows=33,cols=65", "rows=131,cols=37", "rows=5,cols=1025",
                             "rows=128,cols=192", "rows=257,cols=263"},
                .large = {"rows=65539,cols=3", "rows=3,cols=65539", "rows=512,cols=512", "rows=1021,cols=1031"},
                .gpu = {"rows=4099,cols=4111"},
                .benchmark = {"rows=4096,cols=4096", "rows=16384,cols=16384"},
                .repeating = {"rows", "cols"}},
      .goals = {{Measure::Parallel, 8000, "rows=512,cols=512"},
                {Measure::OwnKernels, 0, "rows=512,cols=512"},
                {Measure::Coalesced, 1.5, "rows=512,cols=512"},
                {Measure::ConflictFree, 2.5, "rows=512,cols=512"},
                {Measure::Pace, 1800, "rows=512,cols=512", "rows=16384,cols=16384"}},
      .trial = trial,
      .limits = {{"rows", 1, 131'072}, {"cols", 1, 131'072}, {"rows*cols", 1, 268'435'456}},
  };
}
