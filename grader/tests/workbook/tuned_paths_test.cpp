// A tuned solution chooses its kernel by the shape, and its exercise's small cases do not reach every choice.
#include <fmt/format.h>

#include "tests/workbook/support/graded.h"

namespace pmpp::test {
namespace {

struct Try {
  std::string exercise;
  std::string shape;
};

void check_tuned(const std::vector<Try>& tries) {
  on_all_cores(tries, [](const Try& one) {
    const Result result = grade(solution_file(exercise(one.exercise), ".tuned"), on_emulator(one.shape));
    CHECK_MESSAGE(result.verdict == Verdict::Pass, one.shape, "\n", report_of(result));
  });
}

}  // namespace

TEST_CASE("tuned rows of odd lengths are right, from those too short for packs to those that several blocks share") {
  Random random(SEED);
  std::vector<Try> tries;
  for (const int least : {8, 32, 64, 512, 16'384, 65'536}) {
    const Index cols = random.integer(least, least * 3 / 2) | 1;
    // Rows of an odd length start at every place in a line of the cache.
    const int rows = least <= 512 ? 33 : 3;
    tries.push_back({"softmax_f16", fmt::format("outer={},dim={},inner=1", rows, cols)});
    tries.push_back({"argmax", fmt::format("rows={},cols={}", rows, cols)});
  }
  check_tuned(tries);
}

TEST_CASE("the tuned blur is right where several strips share a warp, and just beyond" * in_full_suite()) {
  std::vector<Try> tries;
  for (const int width : {1, 4, 17, 24, 48, 49, 56, 57}) {
    for (const int radius : {0, 3, 8})
      tries.push_back({"blur", fmt::format("height=531,width={},radius={}", width, radius)});
  }
  check_tuned(tries);
}

TEST_CASE("each kind of tiling of the tuned matmul is right where its tiles hang over every edge") {
  const fs::path header = solution_file(exercise("matmul")).parent_path() / "matmul_hopper.cuh";
  CheckOptions options = on_emulator("m=400,n=528,k=336,whole");
  options.for_hopper = true;
  on_all_cores(
      std::vector<std::string>{"128, 256, 2, 1", "192, 128, 1, 2", "192, 192, 1, 1"}, [&](const std::string& tiling) {
        const std::string text = fmt::format(
            "#include \"{}\"\nextern \"C\" void solve({}) {{ hopper::launch<hopper::Tiling<{}>>(a, b, c, m, n, k); }}",
            header.string(), exercise("matmul").parameters, tiling);
        const Result result = grade_text("matmul", text, options);
        CHECK_MESSAGE(result.verdict == Verdict::Pass, tiling, "\n", report_of(result));
      });
}

}  // namespace pmpp::test
