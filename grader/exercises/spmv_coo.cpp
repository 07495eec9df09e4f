#include <pmpp/exercise.h>

#include "common/sparse.h"

using namespace pmpp;

namespace {

/// How far from the diagonal the entries of a `banded` matrix lie.
constexpr Index BAND = 64;

void trial(Trial& t) {
  const int rows = t.size("rows"), cols = t.size("cols"), nnz = entries_of(t, rows);
  const bool banded = t.has("banded"), exact = t.has("whole");
  const auto row = coo_rows(t, rows, nnz);
  const auto col = t.input<int>("col", {nnz}, [&](Random& random, Index i) -> double {
    return banded ? off_diagonal(row[i], random.integer(-BAND, BAND), cols) : random.integer(0, cols - 1);
  });
  const auto value = matrix_values(t, {nnz});
  const auto x = vector_values(t, cols);
  const auto y = t.output<float>("y", {rows});
  t.solve(row, col, value, x, y, rows, cols, nnz);

  std::vector<RowProduct> products(rows);
  for (int i = 0; i < nnz; ++i) products[row[i]].add(value[i], x[col[i]]);
  t.expect(y, [&](Index r) { return products[r].expected(exact); });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const std::string sorted = "rows=16384,cols=16384,mean=32,sorted,banded";
  const std::string headline = "rows=2097152,cols=2097152,mean=32,sorted,banded";
  exercise = {
      .chapter = "15-sparse",
      .position = 1,
      .summary = "a list of a matrix's entries times a vector",
      .parameters =
          "const int* row, const int* col, const float* value, const float* x, float* y, int rows, int cols, "
          "int nnz",
      .cases = {.required = {"rows=1,cols=1,mean=1", "rows=3,cols=2,mean=0", "rows=5,cols=7,mean=3,sorted",
                             "rows=7,cols=4,mean=3", "rows=1,cols=5,mean=33,whole", "rows=3,cols=67,mean=43,whole",
                             "rows=257,cols=1,mean=1", "rows=1031,cols=33,mean=7,scarce",
                             "rows=41,cols=1031,mean=25,sorted,gaps,whole", "rows=128,cols=128,mean=16,sorted",
                             "rows=301,cols=257,mean=17,sorted,lopsided,whole", "rows=301,cols=257,mean=17,power_law"},
                .large = {"rows=70001,cols=66003,mean=2,lopsided,whole", sorted},
                .gpu = {"rows=70001,cols=66003,mean=20,sorted,lopsided,whole",
                        "rows=16777259,cols=16777289,mean=4,sorted,banded,whole"},
                .benchmark = {"rows=1048576,cols=1048576,mean=16", headline},
                .repeating = {"rows", "cols"}},
      .goals = {{Measure::Parallel, 20000, sorted},
                {Measure::OwnKernels, 0, sorted},
                {Measure::FewAtomics, 0.4, sorted},
                {Measure::Pace, 800, sorted, headline}},
      .trial = trial,
      .limits = {{"rows", 1, 20'000'000}, {"cols", 1, 20'000'000}, {"mean", 0, 100'000'000}},
      .broken_rule = [](const Trial& t) { return broken_matrix_rule(t, "rows", {"nnz", 0, 100'000'000}); },
  };
}
