#include "judge/compile/build.h"
#include "judge/compile/toolkit.h"
#include "tests/support/harness.h"

namespace pmpp::test {
namespace {

const std::string SUM_KERNEL =
    "__global__ void add(const float* x, float* sum, int n) { *sum = 0; while (n--) *sum += x[n]; }\n";
const std::string SUM_SOLVE =
    "void solve(const float* __restrict__ x, float* sum, const int n) { add<<<1, 1>>>(x, sum, n); }\n";

struct Broken {
  std::string text;
  std::string message;  ///< a part of it
  int line = 0;
  std::string advice{};
  Kind kind = Kind::CompileError;
};

}  // namespace

TEST_CASE("a file may use a lambda on the device, or what the headers for those bring with them") {
  const std::array<std::string, 2> bodies = {"add<<<1, 1>>>([=] __device__ { *sum = n; });",
                                             "std::function<void()> nothing;"};
  on_all_cores(bodies, [](const std::string& body) {
    const std::string text =
        "template <class F> __global__ void add(F f) { f(); }\n"
        "void solve(const float*, float* sum, int n) { " +
        body + " }\n";
    CHECK_FALSE(
        build({.sources = {{"a.cu", text}}, .parameters = exercise("vectorsum").parameters})->failure.has_value());
  });
}

TEST_CASE("a file that does not build gets a plain message about the learner's line") {
  const std::vector<Broken> files = {
      {"", "the file is empty", 0, "void solve(const float* x, float* sum, int n)"},
      {SUM_KERNEL, "no function called solve"},
      {SUM_KERNEL + "extern \"C\" void solve(const float* x, float* sum, size_t n) {}", "other parameters", 2},
      {"\n\nvoid solve(float* sum, const float* x, int n) {}", "other parameters", 3},
      {"__global__ void solve(const float* x, float* sum, int n) {}", "marked __global__", 1},
      {"extern \"C\" void solve(const float* x, float* sum, int n);", "has no body", 1},
      {"void helper();\nvoid solve(const float*, float*, int) {\n  helper();\n}", "helper() is used", 3},
      {"void solve(const float*, float*, int) {\n  int i = j;\n}", "\"j\" is undefined", 2},
      {"void solve(const float*, float*, int) {\n  if (true) {\n}\n", "expected a \"}\"", 0, "never closed"},
      {"\n#include <no_such_header.h>\n", "no_such_header.h", 2},
      {"__global__ void big(float* x) { __shared__ float s[20000]; s[threadIdx.x] = 1; __syncthreads(); *x = "
       "s[int(*x)]; }\n"
       "void solve(const float*, float* sum, int) { big<<<1, 1>>>(sum); }",
       "too much shared data", 0, "48 KiB"},
  };
  on_all_cores(files, [](const Broken& file) {
    const Result result = grade_text("vectorsum", file.text);
    INFO(file.text, "\n", report_of(result));
    const Finding finding = result.findings.empty() ? Finding() : result.findings[0];
    CHECK(finding.kind == file.kind);
    CHECK(contains(finding.message, file.message));
    CHECK(contains(finding.advice, file.advice));
    CHECK_FALSE(contains(report_of(result), "pmpp_"));
    if (file.line != 0) CHECK((!finding.locations.empty() && finding.locations[0].line == file.line));
  });
}

TEST_CASE("what CUDA 13 removed is explained" * doctest::skip(toolkit().major < 13)) {
  const Result result =
      grade_text("vectorsum", "void solve(const float*, float*, int) { cudaDeviceProp p; p.clockRate = 1; }");
  CHECK(contains(result.findings.at(0).advice, "cudaDevAttrClockRate"));
}

TEST_CASE("a right file passes with no extern \"C\", a main of its own, and macros that have common names") {
  const Result result = grade_text(
      "vectorsum", SUM_KERNEL + SUM_SOLVE + "int main() { return 1; }\n#define T 1\n#define A 2\n#define words 3",
      on_emulator("n=1025"));
  CHECK_MESSAGE(result.verdict == Verdict::Pass, report_of(result));
}

TEST_CASE("a file is found, named and graded whatever its path holds, and a changed header is noticed") {
  const TemporaryFolder temporary;
  const fs::path folder = temporary.path() / "a \"b\" $HOME, `c` 'd' é";
  fs::create_directory(folder);
  write_file(folder / "VectorSum.old $1.CU", "#include \"my kernel.cuh\"\n" + SUM_SOLVE);
  write_file(folder / "my kernel.cuh", SUM_KERNEL);
  CHECK(grade(folder / "VectorSum.old $1.CU", on_emulator("n=1025")).verdict == Verdict::Pass);

  write_file(folder / "my kernel.cuh", "\n" + replace_all(SUM_KERNEL, "x[n]", "x[n + 1]"));
  const Result result = grade(folder / "VectorSum.old $1.CU", on_emulator("n=1025"));
  INFO(report_of(result));
  REQUIRE(result.findings.at(0).kind == Kind::OutOfBounds);
  CHECK(result.findings[0].locations.at(0).file == (folder / "my kernel.cuh").string());
  CHECK(result.findings[0].locations[0].line == 2);
}

}  // namespace pmpp::test
