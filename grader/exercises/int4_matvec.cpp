#include <pmpp/exercise.h>

#include <cmath>

using namespace pmpp;

namespace {

constexpr int GROUP = 128;
constexpr double SMALLEST_HALF = 0x1p-24;

/// Whole numbers times these are exact in half, and their sums in float. The sums soon need more bits than a half has.
double power_of_two(Random& random, Index) { return std::ldexp(1, -int(random.integer(2, 4))); }

void trial(Trial& t) {
  const int rows = t.size("rows"), cols = t.size("cols"), groups = cols / GROUP;
  const bool exact = t.has("whole");
  const auto weights = t.input<std::uint8_t>("weights", {rows, cols / 2}, whole(0, 255));
  const auto scales = t.input<Half>("scales", {rows, groups}, exact ? power_of_two : uniform(0.005, 0.03));
  const auto x = t.input<Half>("x", {cols}, exact ? whole(-63, 63) : normal());
  const auto y = t.output<Half>("y", {rows});
  t.solve(weights, scales, x, y, rows, cols);

  const std::vector<double> wide_x(x.data, x.data + cols);
  t.expect(y, [&](Index row) {
    double sum = 0, magnitude = 0, scale = 0;
    for (Index col = 0; col < cols; ++col) {
      if (col % GROUP == 0) scale = scales[row * groups + col / GROUP];
      const int nibble = weights[(row * cols + col) / 2] >> (col % 2 * 4) & 15;
      const double term = (nibble - 8) * scale * wide_x[col];
      sum += term;
      magnitude += std::abs(term);
    }
    if (exact) return exactly(Half(sum));
    const double narrowing = 2 * HALF_ROUNDING * magnitude;  // of each weight, and of each product
    const double adding = float_sum(sum, magnitude, cols).tolerance;
    return Expected{sum, narrowing + adding + HALF_ROUNDING * std::abs(sum) + SMALLEST_HALF};
  });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const std::string measured = "rows=256,cols=8192", headline = "rows=28672,cols=8192";
  exercise = {
      .chapter = "20-attention",
      .position = 4,
      .summary = "multiply a vector by a matrix of 4-bit weights",
      .parameters = "const unsigned char* weights, const half* scales, const half* x, half* y, int rows, int cols",
      .cases = {.required = {"rows=1,cols=128", "rows=3,cols=256,whole", "rows=33,cols=384", "rows=259,cols=128,whole",
                             "rows=17,cols=1152,whole", "rows=9,cols=4224,whole"},
                .large = {"rows=13,cols=32768,whole", measured},
                .gpu = {"rows=131071,cols=384,whole", "rows=8191,cols=32640,whole"},
                .benchmark = {"rows=4096,cols=4096", headline},
                .repeating = {"rows"}},
      .goals = {{Measure::Parallel, 50000, measured},
                {Measure::OwnKernels, 0, measured},
                {Measure::Coalesced, 6, measured},
                {Measure::FewPasses, 2.5, measured},
                {Measure::Pace, 190, measured, headline}},
      .trial = trial,
      .limits = {{"rows", 1, 131'072}, {"cols", 128, 32'768, 128}, {"rows*cols", 1, 268'435'456}},
  };
}
