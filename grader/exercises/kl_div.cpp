#include <pmpp/exercise.h>

#include "common/divergence.h"
#include "common/rules.h"

using namespace pmpp;

namespace {

void trial(Trial& t) {
  const int rows = t.size("rows"), cols = t.size("cols"), reduction = t.size("reduction");
  const Index n = Index{rows} * cols;
  const bool log_target = t.has("log_target"), sparse = t.has("sparse");

  // Sparse terms are the whole numbers 0 to 3.
  const Fill ones = [n](Random& r, Index i) { return is_planted(r, i, n, SPARSE_TERMS) ? 1 : 0; };
  const auto log_q = t.input<Bf16>("log_q", {rows, cols}, sparse ? whole(-3, -1) : scores(t));
  const auto p = t.input<Bf16>("p", {rows, cols}, sparse ? ones : scores(t));
  if (!sparse) {
    normalize_rows(t, log_q, cols, true);
    normalize_rows(t, p, cols, log_target);
  }
  if (t.has("zeros")) {
    for (Index i = 1; i < n; i += 3) p[i] = 0.0;
  }
  const auto loss = t.output<float>("loss", reduction == 0 ? Shape{rows, cols} : Shape{1});
  t.solve(log_q, p, loss, rows, cols, log_target, reduction);

  const auto term = [&](Index i) {
    const double target = p[i];
    return log_target ? Divergence::term(std::exp(target), target, log_q[i])
                      : Divergence::term(target, std::log(std::fmax(target, 1e-10)), log_q[i]);
  };
  if (reduction == 0) {
    t.expect(loss, [&](Index i) { return term(i).over(1); });
    return;
  }
  const Divergence total = sum_rows(t, rows, cols, [](Index) { return true; }, term);
  const Index divisor = reduction == 1 ? 1 : reduction == 2 ? n : rows;
  t.expect(loss, [&](Index) { return total.over(static_cast<double>(divisor)); });
}

std::string broken_rule(const Trial& t) {
  return first_broken({at_most_one(t, {"sparse", "peaked"}), at_most_one(t, {"sparse", "log_target"})});
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const std::string measured = "rows=64,cols=4096,reduction=3";
  exercise = {
      .chapter = "11-losses",
      .position = 1,
      .summary = "the Kullback-Leibler divergence, fused with its reduction",
      .parameters =
          "const __nv_bfloat16* log_q, const __nv_bfloat16* p, float* loss, int rows, int cols, "
          "bool log_target, int reduction",
      .cases = {.required = {"rows=1,cols=1,reduction=0", "rows=3,cols=7,reduction=0", "rows=3,cols=7,reduction=1",
                             "rows=3,cols=7,reduction=2", "rows=3,cols=7,reduction=3",
                             "rows=3,cols=7,reduction=0,log_target", "rows=3,cols=7,reduction=1,log_target",
                             "rows=3,cols=7,reduction=2,log_target", "rows=5,cols=33,reduction=3,log_target",
                             "rows=5,cols=33,reduction=1,zeros", "rows=259,cols=3,reduction=3",
                             "rows=9,cols=257,reduction=0,peaked,zeros",
                             "rows=9,cols=257,reduction=0,peaked,log_target", "rows=67,cols=131,reduction=2",
                             "rows=11,cols=1025,reduction=0", "rows=5,cols=4099,reduction=1,sparse"},
                .large = {"rows=1,cols=131072,reduction=3", "rows=1,cols=131075,reduction=0,log_target", measured,
                          "rows=65537,cols=17,reduction=1,sparse"},
                .gpu = {"rows=257,cols=131075,reduction=0", "rows=4096,cols=131072,reduction=1,sparse"},
                .benchmark = {"rows=4096,cols=65536,reduction=3", "rows=4096,cols=131072,reduction=3"},
                .repeating = {"rows", "cols"}},
      .goals = {{Measure::Parallel, 30000, measured},
                {Measure::OwnKernels, 0, measured},
                {Measure::Coalesced, 2.5, measured},
                {Measure::FewPasses, 1.5, measured},
                {Measure::Pace, 2800, measured, "rows=4096,cols=131072,reduction=3"}},
      .trial = trial,
      .limits = {{"rows", 1, 65'537}, {"cols", 1, 131'075}, {"rows*cols", 1, 536'870'912}, {"reduction", 0, 3}},
      .broken_rule = broken_rule,
  };
}
