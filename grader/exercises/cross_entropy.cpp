#include <pmpp/exercise.h>

#include "common/logits.h"

using namespace pmpp;

namespace {

/// The last column, the first, or any other; and from there the next whose score is finite.
Fill possible_labels(const Array<Bf16>& scores, Index cols) {
  return [=](Random& r, Index row) {
    Index col = row % 4 == 0 ? cols - 1 : row % 4 == 1 ? 0 : r.integer(0, cols - 1);
    while (std::isinf(static_cast<double>(scores[row * cols + col]))) col = (col + 1) % cols;
    return static_cast<double>(col);
  };
}

void trial(Trial& t) {
  const int rows = t.size("rows"), cols = t.size("cols");
  const Lines lines{rows, cols, 1};
  const auto scores = t.input<Bf16>("logits", {rows, cols}, logits(t, lines));
  const auto labels = t.input<int>("labels", {rows}, possible_labels(scores, cols));
  const auto loss = t.output<float>("loss", {rows});
  const auto grad = t.output<Bf16>("grad", {rows, cols});
  t.solve(scores, labels, loss, grad, rows, cols);

  const auto totals = log_sum_exps(t, scores, lines);
  t.expect(loss, [&](Index row) {
    const auto [logarithm, tolerance] = log_probability(scores[row * cols + labels[row]], totals[row]);
    return Expected{-logarithm, tolerance};
  });
  t.expect(grad, [&](Index i) {
    const auto [p, tolerance] = probability(scores[i], totals[i / cols]);
    const double one_hot = i % cols == labels[i / cols] ? 1 : 0;
    // A probability may be rounded to bf16 twice, as an exponential and as a quotient, and again once 1 is subtracted.
    return Expected{p - one_hot, tolerance + BF16_ROUNDING * (2 * (p + tolerance) + one_hot)};
  });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const std::string measured = "rows=4,cols=131072", headline = "rows=2048,cols=131072";
  exercise = {
      .chapter = "19-training",
      .position = 2,
      .summary = "a classifier's loss and its gradient, with nothing stored between them",
      .parameters =
          "const __nv_bfloat16* logits, const int* labels, float* loss, __nv_bfloat16* grad, int rows, int cols",
      .cases = {.required = {"rows=1,cols=1", "rows=3,cols=7", "rows=5,cols=33", "rows=5,cols=33,high",
                             "rows=5,cols=33,low", "rows=259,cols=3", "rows=9,cols=257,spike", "rows=9,cols=257,masked",
                             "rows=5,cols=1025", "rows=37,cols=136", "rows=3,cols=2056,spike",
                             "rows=5,cols=4099,sparse"},
                .large = {"rows=1,cols=262147,sparse", measured},
                .gpu = {"rows=70001,cols=257,masked", "rows=1021,cols=262147,sparse"},
                .benchmark = {"rows=4096,cols=50257", headline},
                .repeating = {"rows"}},
      .goals = {{Measure::Parallel, 100000, measured},
                {Measure::OwnKernels, 0, measured},
                {Measure::Coalesced, 2.5, measured},
                {Measure::FewPasses, 2.5, measured},
                {Measure::Pace, 1400, measured, headline}},
      .trial = trial,
      .limits = {{"rows", 1, 70'001}, {"cols", 1, 262'147}, {"rows*cols", 1, 268'435'456}},
      .broken_rule = broken_logits_rule,
  };
}
