#include <pmpp/exercise.h>

#include "common/rules.h"
#include "common/sparse.h"

using namespace pmpp;

namespace {

/// Columns are random, except that a `stencil` joins each cell of a cube to itself and its six neighbours.
Array<int> make_columns(Trial& t, int rows, int cols, int nnz) {
  if (!t.has("stencil")) return t.input<int>("col", {nnz}, whole(0, cols - 1));
  const Index side = std::lround(std::cbrt(rows));
  const Index offsets[] = {-side * side, -side, -1, 0, 1, side, side * side};
  return t.input<int>("col", {nnz}, [&](Random&, Index i) { return off_diagonal(i / 7, offsets[i % 7], cols); });
}

void trial(Trial& t) {
  const int rows = t.size("rows"), cols = t.size("cols"), nnz = entries_of(t, rows);
  const auto row_start = t.input<int>("row_start", {rows + 1});
  generate(t, [&](Random& random) { std::ranges::copy(row_starts(t, random, rows, nnz), row_start.data); });
  const auto col = make_columns(t, rows, cols, nnz);
  const auto value = matrix_values(t, {nnz});
  const auto x = vector_values(t, cols);
  const auto y = t.output<float>("y", {rows});
  t.solve(row_start, col, value, x, y, rows, cols, nnz);

  const bool exact = t.has("whole");
  t.expect(y, [&](Index r) {
    RowProduct product;
    for (int i = row_start[r]; i < row_start[r + 1]; ++i) product.add(value[i], x[col[i]]);
    return product.expected(exact);
  });
}

std::string broken_rule(const Trial& t) {
  const Index rows = t.size("rows");
  return first_broken({broken_matrix_rule(t, "rows", {"nnz", 0, 100'000'000}),
                       must(wide_entries_of(t, rows) <= rows * t.size("cols"), "nnz is at most rows × cols"),
                       must(!t.has("stencil") || t.size("mean") == 7, "with stencil, mean is 7"),
                       at_most_one(t, {"stencil", "scarce"})});
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const std::string lopsided = "rows=16411,cols=66003,mean=32,lopsided,whole";
  const std::string power_law = "rows=32768,cols=32768,mean=16,power_law";
  const std::string headline = "rows=4194304,cols=4194304,mean=16,power_law";
  exercise = {
      .chapter = "15-sparse",
      .position = 2,
      .summary = "compressed rows of any length times a vector",
      .parameters =
          "const int* row_start, const int* col, const float* value, const float* x, float* y, int rows, "
          "int cols, int nnz",
      // cuSPARSE refuses a matrix with more entries than cells, so no case has that many.
      .cases = {.required = {"rows=1,cols=1,mean=1", "rows=3,cols=2,mean=0", "rows=5,cols=7,mean=3",
                             "rows=11,cols=6,mean=2,gaps", "rows=1,cols=40,mean=33,whole", "rows=257,cols=1,mean=1",
                             "rows=1031,cols=33,mean=7,scarce", "rows=125,cols=125,mean=7,stencil",
                             "rows=41,cols=1031,mean=25,gaps,whole", "rows=128,cols=128,mean=16",
                             "rows=301,cols=257,mean=17,power_law", "rows=10007,cols=67,mean=21,scarce,gaps,whole",
                             "rows=7,cols=5003,mean=2341,lopsided,whole"},
                .large = {"rows=70001,cols=1031,mean=1,whole", power_law, lopsided},
                .gpu = {"rows=70001,cols=66003,mean=20,lopsided,whole",
                        "rows=16777259,cols=16777289,mean=4,power_law,whole"},
                .benchmark = {"rows=8000000,cols=8000000,mean=7,stencil", "rows=4194304,cols=4194304,mean=16",
                              headline},
                .repeating = {"rows", "cols"}},
      .goals = {{Measure::Parallel, 100000, power_law},
                {Measure::OwnKernels, 0, power_law},
                {Measure::Balanced, 12000, lopsided},
                {Measure::Pace, 1200, power_law, headline}},
      .trial = trial,
      .limits = {{"rows", 1, 20'000'000}, {"cols", 1, 20'000'000}, {"mean", 0, 100'000'000}},
      .broken_rule = broken_rule,
  };
}
