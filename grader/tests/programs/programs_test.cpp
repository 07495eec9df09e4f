#include <algorithm>

#include "tests/support/expectations.h"

namespace pmpp::test {

TEST_CASE("whole programs that use the breadth of CUDA pass their own checks, or get the finding that they expect") {
  std::vector<fs::path> files = files_in(test_file("programs"), ".cu");
  // This one prints, and has a test of its own.
  std::erase(files, test_file("programs/language.cu"));
  // The slowest to compile starts first.
  std::ranges::stable_partition(files, [](const fs::path& file) { return file.stem() == "thrust_and_cub"; });
  on_all_cores(files, [](const fs::path& file) {
    const RunResult result = run_program({.files = {file}, .timeout = Seconds(600)});
    INFO(file.string(), "\n", report_of(result));
    check_expectation(read_file(file), result.findings);
    if (verdict_of(result.findings) == Verdict::Pass) CHECK(result.exit_code == 0);
    if (read_file(file).starts_with("// expect: pass")) CHECK(result.findings.empty());
  });
}

TEST_CASE("C++ in kernels works, and printf prints what it does on a GPU") {
  const fs::path file = test_file("programs/language.cu");
  const Finished run = run_pmpp({"run", file});
  INFO(run.output);
  CHECK(run.status == 0);
  CHECK(contains(run.output, between(read_file(file), "// prints: ", "\n") + "\n"));
  CHECK(contains(run.output, "0 errors, 0 warnings"));
}

}  // namespace pmpp::test
