// What the default report says of a wrong value. The mistakes are model-labelled.
#include <algorithm>
#include <numeric>

#include "judge/catalog/unsolved_trial.h"
#include "judge/explain/needs.h"
#include "judge/trace.h"
#include "tests/cli/support/learner.h"
#include "tests/support/selection.h"

namespace pmpp::test {
namespace {

struct Slip {
  std::string exercise;  ///< whose file in plain/ is right until this is changed
  std::string from;
  std::string to;
  /// What the report must say. It is "" where it only lists the inputs, which are the right ones.
  std::string says;
  /// If it is given, the line that holds this must be the one with that note. Otherwise it names missing inputs.
  std::string on_line{};
};

const std::vector<Slip> SLIPS = {
    {"matmul_f32", "b[j * n + col]", "b[col * k + j]", "also depends on b[1..3][0], which it lacks"},
    {"matmul_f32", "j < k;", "j < k / 4 * 4;", "also depends on a[0][0] and b[0][0], which it lacks"},
    {"matmul_f32", "sum += a", "sum = a", "also depends on a[0][0..2] and b[0..2][0], which it lacks"},
    {"matmul_f32", "float sum", "int sum", "converting 0.", "sum +="},
    {"transpose", "in[row * cols + col]", "in[col * rows + row]", "also depends on in[1][0], which it lacks"},
    {"vectorsum", "i < n;", "i < n / THREADS * THREADS;", "also depends on x[0], which it lacks"},
    {"vectorsum", "stride > 0", "stride > 1", "also depends on x[1"},
    {"vectorsum", "i += gridDim.x * THREADS", "i += THREADS", "Its sum holds x[64"},
    {"row_max", "best = -INFINITY", "best = 0", "its value is a constant from here", "best = 0"},
    {"row_max", "best = -INFINITY", "best = FLT_MIN", "its value is a constant from here", "FLT_MIN"},
    {"row_sum", "sum = 0", "sum = 1", ""},
    {"softmax", " - top)", ")", ") gives inf", "expf("},
    {"logsumexp", " - top);\n  out[i] = top + ", ");\n  out[i] = ", ") gives inf", "expf("},
    {"blur", "1.0f / count", "1 / count", "gives 0", "1 / count"},
    {"blur", "x <= i % width", "x < i % width", "which it lacks"},
    {"grayscale", "0.2989f * r", "2989 / 10000 * r", "gives 0", "2989 / 10000"},
    {"grayscale", "rgb[3 * i + 1]", "rgb[height * width + i]", "also depends on rgb[0][0][1], which it lacks"},
    {"histogram", "int count", "unsigned char count", "256 is cut to 8 bits", "count += 1"},
    {"conv1d", "filter[j + radius]", "filter[radius - j]", "also depends on filter["},
    {"prefixsum", "j <= i", "j < i", "also depends on x[0], which it lacks"},
};

std::string plain(const std::string& exercise) { return read_file(test_file("inspect/plain") / (exercise + ".cu")); }

void check_report(const Slip& slip) {
  const Result result = grade_text(slip.exercise, with_change(plain(slip.exercise), slip.from, slip.to));
  INFO(slip.to, "\n", report_of(result));
  const Finding& finding = result.findings.at(0);
  CHECK(finding.kind == Kind::WrongResult);
  CHECK(std::ranges::any_of(finding.locations, [](const Location& one) { return contains(one.note, " writes "); }));
  const auto points_at_it = [&](const Location& one) {
    return contains(one.note, slip.says) && contains(line_of(result.sources, one), slip.on_line);
  };
  if (slip.says.empty()) CHECK_FALSE(contains(finding.advice, "lacks"));
  CHECK(slip.on_line.empty() ? contains(finding.advice, slip.says)
                             : std::ranges::any_of(finding.locations, points_at_it));
}

}  // namespace

TEST_CASE("the report of a wrong value points at the faulty line or at the inputs that it lacks") {
  std::vector<Slip> slips;
  for (std::size_t i = 0; i < SLIPS.size(); i += is_thorough() ? 1 : 4)
    slips.push_back(SLIPS[is_thorough() ? i : i + 1]);
  on_all_cores(slips, check_report);
  CHECK(std::ranges::count(SLIPS, "", &Slip::says) <= 3);
}

TEST_CASE("a small case shows what it got beside what it should have, and how far its inputs reach") {
  const std::string text = with_change(plain("matmul_f32"), "j < k;", "j < k / 4 * 4;");
  const Finding finding = grade_text("matmul_f32", text, on_emulator("m=3,n=4,k=7,whole")).findings.at(0);
  CHECK(contains(finding.advice, "It is made from a[0][0..3] and b[0..3][0]; k is 7."));
  const std::vector<std::string> rows = split(finding.detail, '\n');
  REQUIRE(rows.size() > 3);
  CHECK(contains(rows[0], "got"));
  CHECK(contains(rows[0], "should be"));
  CHECK(contains(rows[1], "*"));
}

TEST_CASE("inputs are followed through shuffles and copies, and one that only steers is never called missing") {
  const std::string shuffled = R"(
__global__ void kernel(const float* x, float* out, int cols) {
  float best = -1e30f;
  for (int j = threadIdx.x; j < cols; j += 32) if (x[blockIdx.x * cols + j] > best) best = x[blockIdx.x * cols + j];
  for (int by = 16; by > 0; by /= 2) best = fmaxf(best, __shfl_down_sync(~0u, best, by));
  if (threadIdx.x == 0) out[blockIdx.x] = best + 1;
}
extern "C" void solve(const float* x, float* out, int rows, int cols) {
  float* copy;
  cudaMalloc(&copy, 4 * rows * cols);
  cudaMemcpy(copy, x, 4 * rows * cols, cudaMemcpyDeviceToDevice);
  kernel<<<rows, 32>>>(copy, out, cols);
  cudaFree(copy);
})";
  const auto advice_at = [&](const char* name) {
    return grade_text("row_max", shuffled, on_emulator(name)).findings.at(0).advice;
  };
  CHECK(contains(advice_at("rows=2,cols=32"), "It is made from x[0][0..31]."));
  CHECK_FALSE(contains(advice_at("rows=2,cols=200"), "lacks"));
}

TEST_CASE("every definition can be asked which inputs its first and last results need") {
  int needing = 0;
  for (const NamedExercise& one : chosen_exercises()) {
    UnsolvedTrial trial(small_case(one), SEED);
    trial.run(one);
    const std::deque<HostArray>& arrays = trial.arrays();
    bool needs_some = false;
    for (int input = 0; input < std::ssize(arrays); ++input) {
      std::vector<Index> all(arrays[input].size);
      std::iota(all.begin(), all.end(), 0);
      for (int output = 0; output < std::ssize(arrays); ++output) {
        if (arrays[output].role == Role::Input || arrays[input].role == Role::Output || !can_be_probed(arrays[input]))
          continue;
        for (const Index index : {Index{0}, arrays[output].size - 1}) {
          const Outcome failed{.name = small_case(one), .wrong = ElementId{output, index}, .input_elements = 100'000};
          needs_some |= !needed_among(all, input, failed, {one, SEED}).elements.empty();
        }
      }
    }
    needing += needs_some ? 1 : 0;
  }
  CHECK(needing >= std::ssize(chosen_exercises()) * 2 / 3);
}

TEST_CASE("an int that overflows on the way to a result is named with its operands") {
  const std::string text =
      with_change(plain("histogram"), "bins[i] = count;", "bins[i] = count * 50000 * 50000 / 2500000000LL;");
  CHECK(contains(report_of(grade_text("histogram", text)), "50000 * 50000 gives -1794967296"));
}

}  // namespace pmpp::test
