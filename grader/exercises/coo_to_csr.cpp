#include <pmpp/exercise.h>

#include "common/sparse.h"

using namespace pmpp;

namespace {

void trial(Trial& t) {
  const int rows = t.size("rows"), nnz = entries_of(t, rows);
  // With `repeats`, a row holds the same entry several times. Other columns need more bits than a float has.
  const bool repeats = t.has("repeats");
  const auto row = coo_rows(t, rows, nnz);
  const auto col = t.input<int>("col", {nnz}, whole(0, repeats ? 2 : 999'999'999));
  const auto value = t.input<float>("value", {nnz}, repeats ? whole(-1, 1) : normal());
  const auto row_start = t.output<int>("row_start", {rows + 1});
  const auto csr_col = t.output<int>("csr_col", {nnz});
  const auto csr_value = t.output<float>("csr_value", {nnz});
  t.solve(row, col, value, row_start, csr_col, csr_value, rows, nnz);

  std::vector<Index> starts(rows + 1);
  for (int i = 0; i < nnz; ++i) ++starts[row[i] + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  t.expect(row_start, [&](Index r) { return exactly(static_cast<double>(starts[r])); });

  std::vector<Index> next = starts;
  std::vector<int> order(nnz);
  for (int i = 0; i < nnz; ++i) order[next[row[i]]++] = i;
  starts.pop_back();
  t.expect_any_order(
      {{csr_col, [&](Index i) { return col[order[i]]; }}, {csr_value, [&](Index i) { return value[order[i]]; }}},
      starts);
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const std::string shuffled = "rows=16384,mean=16";
  const std::string headline = "rows=524288,mean=16";
  exercise = {
      .chapter = "15-sparse",
      .position = 4,
      .summary = "group a matrix's entries by row",
      .parameters =
          "const int* row, const int* col, const float* value, int* row_start, int* csr_col, "
          "float* csr_value, int rows, int nnz",
      .cases = {.required = {"rows=1,mean=1", "rows=5,mean=3", "rows=11,mean=2,gaps", "rows=1,mean=33",
                             "rows=7,mean=19,repeats", "rows=257,mean=1,sorted", "rows=1023,mean=7,scarce",
                             "rows=1024,mean=1", "rows=1025,mean=1,gaps", "rows=41,mean=50,lopsided",
                             "rows=4099,mean=5,scarce"},
                // In the last, a tile of 1,024 cannot hold the totals of all such tiles.
                .large = {"rows=67,mean=2003,lopsided", shuffled, "rows=1051003,mean=3,scarce"},
                .gpu = {"rows=16777259,mean=9,scarce", "rows=1048583,mean=17,sorted,power_law"},
                .benchmark = {"rows=524288,mean=16,sorted", headline},
                .repeating = {"rows"}},
      .goals = {{Measure::Parallel, 20000, shuffled},
                {Measure::OwnKernels, 0, shuffled},
                {Measure::FewPasses, 8, shuffled},
                {Measure::Pace, 1100, shuffled, headline}},
      .trial = trial,
      .limits = {{"rows", 1, 20'000'000}, {"mean", 1, 20'000'000}},
      .broken_rule = [](const Trial& t) { return broken_matrix_rule(t, "rows", {"nnz", 1, 20'000'000}); },
  };
}
