#include <pmpp/exercise.h>

#include "common/divergence.h"
#include "common/rules.h"

using namespace pmpp;

namespace {

Divergence loss_term(double log_q, double log_p, double beta) {
  const double q = std::exp(log_q), p = std::exp(log_p);
  if (beta == 0) return Divergence::term(p, log_p, log_q);
  if (beta == 1) return Divergence::term(q, log_q, log_p);
  const double log_m = std::log(beta * p + (1 - beta) * q);
  return Divergence::term(beta * p, log_p, log_m) += Divergence::term((1 - beta) * q, log_q, log_m);
}

/// The derivative of loss_term by log_q: -P, Q (log_q - log_p + 1) or (1 - beta) Q (log_q - log M).
Divergence grad_term(double log_q, double log_p, double beta) {
  const double q = std::exp(log_q), p = std::exp(log_p);
  if (beta == 0) return Divergence::term(p, log_p, log_p + 1);
  if (beta == 1) return Divergence::term(q, log_q, log_p - 1);
  return Divergence::term((1 - beta) * q, log_q, std::log(beta * p + (1 - beta) * q));
}

void trial(Trial& t) {
  const int rows = t.size("rows"), cols = t.size("cols");
  const Index n = Index{rows} * cols;
  const bool sparse = t.has("sparse"), has_labels = !t.has("no_labels"), has_grad = !t.has("no_grad");
  const auto beta = static_cast<float>(t.has("beta_zero") ? 0 : t.has("beta_one") ? 1 : t.random().uniform(0.2, 0.8));
  const int ignore_index = t.has("ignore_zero") ? 0 : -100;

  const Fill peaks = [n](Random& r, Index i) { return is_planted(r, i, n, SPARSE_TERMS) ? 0 : LOWEST_LOG; };
  const Fill nothing = [](Random&, Index) { return LOWEST_LOG; };
  const auto log_q = t.input<Bf16>("log_q", {rows, cols}, sparse ? nothing : scores(t));
  const auto log_p = t.input<Bf16>("log_p", {rows, cols}, sparse ? peaks : scores(t));
  if (!sparse) {
    normalize_rows(t, log_q, cols, true);
    normalize_rows(t, log_p, cols, true);
  }
  // The last row counts and the one before it does not; the rest are left to chance.
  const Fill label = [=, none = t.has("all_ignored")](Random& r, Index row) {
    const bool ignored = none || row == rows - 2 || (row < rows - 2 && r.chance(0.3));
    return ignored ? ignore_index : static_cast<double>(r.integer(ignore_index == 0 ? 1 : 0, cols - 1));
  };
  const auto labels = has_labels ? t.input<int>("labels", {rows}, label) : Array<int>{};
  const auto loss = t.output<float>("loss", {1});
  const auto grad = has_grad ? t.output<float>("grad", {rows, cols}) : Array<float>{};
  t.solve(log_q, log_p, has_labels ? Argument(labels) : nullptr, loss, has_grad ? Argument(grad) : nullptr, rows, cols,
          beta, ignore_index);

  const auto counts = [&](Index row) { return !has_labels || labels[row] != ignore_index; };
  double counted = 0;
  for (Index row = 0; row < rows; ++row) counted += counts(row) ? 1 : 0;
  const auto total = sum_rows(t, rows, cols, counts, [&](Index i) { return loss_term(log_q[i], log_p[i], beta); });
  t.expect(loss, [&](Index) { return counted > 0 ? total.over(counted) : exactly(0); });
  if (!has_grad) return;
  t.expect(grad,
           [&](Index i) { return counts(i / cols) ? grad_term(log_q[i], log_p[i], beta).over(counted) : exactly(0); });
}

std::string broken_rule(const Trial& t) {
  // With `sparse` and `beta_one`, every term would be one that the tolerance takes as too small to count.
  return first_broken({at_most_one(t, {"beta_zero", "beta_one"}), at_most_one(t, {"sparse", "peaked"}),
                       at_most_one(t, {"sparse", "beta_one"}), at_most_one(t, {"no_labels", "all_ignored"}),
                       must(!t.has("ignore_zero") || t.size("cols") >= 2, "with ignore_zero, cols is at least 2")});
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const std::string measured = "rows=64,cols=4096,no_labels";
  exercise = {
      .chapter = "11-losses",
      .position = 2,
      .summary = "the Jensen-Shannon divergence and its gradient in one pass",
      .parameters =
          "const __nv_bfloat16* log_q, const __nv_bfloat16* log_p, const int* labels, float* loss, float* grad, "
          "int rows, int cols, float beta, int ignore_index",
      .cases = {.required = {"rows=1,cols=1", "rows=1,cols=7,no_grad", "rows=1,cols=7", "rows=3,cols=7,no_labels",
                             "rows=3,cols=7", "rows=3,cols=7,beta_zero", "rows=3,cols=7,beta_one",
                             "rows=3,cols=7,all_ignored", "rows=5,cols=33,ignore_zero", "rows=1031,cols=3",
                             "rows=9,cols=257,peaked", "rows=67,cols=131,beta_one,no_labels,no_grad",
                             "rows=11,cols=1025,beta_zero", "rows=5,cols=4099,sparse,no_grad"},
                .large = {"rows=1,cols=131072", "rows=64,cols=4096,no_labels,no_grad", measured,
                          "rows=65537,cols=17,sparse,no_grad"},
                .gpu = {"rows=257,cols=131075", "rows=8192,cols=65536,sparse,no_labels,no_grad"},
                .benchmark = {"rows=8192,cols=131072,no_labels,no_grad", "rows=8192,cols=65536,no_labels,no_grad"},
                .repeating = {"rows", "cols"}},
      .goals = {{Measure::Parallel, 50000, measured},
                {Measure::OwnKernels, 0, measured},
                {Measure::Coalesced, 2.5, measured},
                {Measure::FewPasses, 1.5, measured},
                {Measure::Pace, 3900, "rows=64,cols=4096,no_labels,no_grad", "rows=8192,cols=65536,no_labels,no_grad"}},
      .trial = trial,
      .limits = {{"rows", 1, 65'537}, {"cols", 1, 131'075}, {"rows*cols", 1, 1'073'741'824}},
      .broken_rule = broken_rule,
  };
}
