#include <pmpp/exercise.h>

#include "common/rules.h"
#include "common/sparse.h"

using namespace pmpp;

namespace {

/// Rows have any length and random columns. With `diagonals` they are at least half full, and entry k of every row is
/// equally far from the main diagonal, as in the matrix of a mesh.
void fill_slots(Trial& t, const Array<int>& col, const Array<float>& value, int rows, int cols, int width) {
  const bool diagonals = t.has("diagonals");
  const Index shortest = t.has("full") ? width : diagonals ? width / 2 : 0;
  const Index longest = t.has("empty") ? 0 : width;
  const std::uint64_t seed = t.random().bits();
  t.parallel(rows, [&](Index r) {
    Random random(Random(seed + r).bits());
    const Index length = random.integer(shortest, longest);
    for (Index k = 0; k < length; ++k)
      col[k * rows + r] = diagonals ? off_diagonal(r, 17 * k * k, cols) : static_cast<int>(random.integer(0, cols - 1));
    for (Index k = length; k < width; ++k) {
      col[k * rows + r] = -1;
      value[k * rows + r] = 0;
    }
  });
}

void trial(Trial& t) {
  const int rows = t.size("rows"), cols = t.size("cols"), width = t.size("width");
  const auto col = t.input<int>("col", {width, rows});
  const auto value = matrix_values(t, {width, rows});
  fill_slots(t, col, value, rows, cols, width);
  const auto x = vector_values(t, cols);
  const auto y = t.output<float>("y", {rows});
  t.solve(col, value, x, y, rows, cols, width);

  const bool exact = t.has("whole");
  t.expect(y, [&](Index r) {
    RowProduct product;
    for (Index slot = r; slot < col.size && col[slot] >= 0; slot += rows) product.add(value[slot], x[col[slot]]);
    return product.expected(exact);
  });
}

std::string broken_rule(const Trial& t) {
  return first_broken({at_most_one(t, {"empty", "full"}), at_most_one(t, {"empty", "diagonals"})});
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const std::string mesh = "rows=32768,cols=32768,width=16,diagonals";
  const std::string headline = "rows=4194304,cols=4194304,width=16,diagonals";
  exercise = {
      .chapter = "15-sparse",
      .position = 3,
      .summary = "rows padded to one length times a vector",
      .parameters = "const int* col, const float* value, const float* x, float* y, int rows, int cols, int width",
      .cases = {.required = {"rows=1,cols=1,width=1,full", "rows=3,cols=2,width=2,empty", "rows=5,cols=7,width=3",
                             "rows=7,cols=4,width=5,full", "rows=33,cols=1,width=2",
                             "rows=1,cols=67,width=33,full,whole", "rows=257,cols=1031,width=9,whole",
                             "rows=1025,cols=67,width=4", "rows=7,cols=2053,width=1031,diagonals,whole"},
                .large = {"rows=70001,cols=66003,width=3,whole", mesh},
                .gpu = {"rows=67,cols=66003,width=4096,whole", "rows=16777259,cols=16777289,width=4,diagonals,whole"},
                .benchmark = {"rows=1048576,cols=1048576,width=32", headline},
                .repeating = {"rows", "cols"}},
      .goals = {{Measure::Parallel, 20000, mesh},
                {Measure::OwnKernels, 0, mesh},
                {Measure::Coalesced, 2.5, mesh},
                {Measure::Pace, 500, mesh, headline}},
      .trial = trial,
      .reads_every_input = false,
      .limits = {{"rows", 1, 20'000'000}, {"cols", 1, 20'000'000}, {"width", 1, 4096}, {"width*rows", 1, 100'000'000}},
      .broken_rule = broken_rule,
  };
}
