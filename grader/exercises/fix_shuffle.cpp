#include <pmpp/exercise.h>

#include <algorithm>
#include <cstdlib>

using namespace pmpp;

namespace {

/// Any two samples then differ by less than the largest int.
constexpr Index LIMIT = 1'000'000'000;

/// `flat` rows are full of ties. They lie far from 0, so a step from a padding value is the largest of its row.
Fill samples(const Trial& t) { return t.has("flat") ? whole(-1002, -1000) : whole(-LIMIT, LIMIT); }

void trial(Trial& t) {
  const int rows = t.size("rows"), cols = t.size("cols");
  const auto x = t.input<int>("x", {rows, cols}, samples(t));
  const auto rises = t.output<int>("rises", {rows});
  const auto jump = t.output<int>("jump", {rows});
  t.solve(x, rises, jump, rows, cols);

  const auto step = [&](Index row, Index col) { return x[row * cols + col] - x[row * cols + col - 1]; };
  t.expect(rises, [&](Index row) {
    int count = 0;
    for (Index col = 1; col < cols; ++col) count += step(row, col) > 0;
    return exactly(count);
  });
  t.expect(jump, [&](Index row) {
    int largest = 0;
    for (Index col = 1; col < cols; ++col) largest = std::max(largest, std::abs(step(row, col)));
    return exactly(largest);
  });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "22-debugging",
      .position = 4,
      .summary = "repair the shuffles that compare neighbouring samples",
      .parameters = "const int* x, int* rises, int* jump, int rows, int cols",
      .cases = {.required = {"rows=1,cols=1", "rows=3,cols=7,flat", "rows=37,cols=1", "rows=9,cols=32",
                             "rows=41,cols=33", "rows=9,cols=64,flat", "rows=1025,cols=2", "rows=11,cols=257,flat",
                             "rows=67,cols=95", "rows=3,cols=4099"},
                .large = {"rows=128,cols=4096"},
                .gpu = {"rows=100000,cols=67", "rows=5,cols=131072,flat"},
                .benchmark = {"rows=65536,cols=250", "rows=16384,cols=4096"},
                .repeating = {"rows"}},
      .goals = {{Measure::Parallel, 12000, "rows=128,cols=4096"},
                {Measure::OwnKernels, 0, "rows=128,cols=4096"},
                {Measure::Coalesced, 2.5, "rows=128,cols=4096"},
                {Measure::Pace, 275, "rows=128,cols=4096", "rows=16384,cols=4096"}},
      .trial = trial,
      .limits = {{"rows", 1, 100'000}, {"cols", 1, 131'072}, {"rows*cols", 1, 67'108'864}},
  };
}
