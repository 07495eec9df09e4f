
#include <sys/wait.h>

#include <nlohmann/json.hpp>

#include "tests/cli/support/learner.h"
#include "tests/support/harness.h"

namespace pmpp::test {

TEST_CASE("run builds several files, and passes arguments, input, output and the exit code through") {
  const TemporaryFolder folder;
  fs::create_directory(folder.path() / "my headers");
  write_file(folder.path() / "my headers/scale.h", "int scaled(int value);\n");
  write_file(folder.path() / "device.cu",
             "__device__ int factor = FACTOR;\n__device__ int times(int value) { return value * factor; }\n");
  write_file(folder.path() / "kernel.cu", R"(#include <cstdio>
__device__ int times(int value);
__global__ void scale(int* value) {
  *value = times(*value);
  printf("%s %d\n", GREETING, *value);
}
int scaled(int value) {
  int* managed;
  cudaMallocManaged(&managed, sizeof value);
  *managed = value;
  scale<<<1, 1>>>(managed);
  cudaDeviceSynchronize();
  return *managed;
})");
  write_file(folder.path() / "main.cpp", R"(#include <cstdio>
#include "scale.h"
int main(int, char** argv) {
  int value = 0;
  std::printf("%s|%s|%d\n", argv[1], argv[2], std::scanf("%d", &value));
  return scaled(value);
})");
  const Finished done =
      run_command({{"/bin/sh", "-c", R"(echo 7 | "$0" run main.cpp kernel.cu device.cu -I 'my headers' -DFACTOR=6 \
      -D 'GREETING="a, $b"' --report report.json -- --json 'two words')",
                    pmpp_program()},
                   folder.path()},
                  Seconds(600));
  INFO(done.output);
  CHECK(WEXITSTATUS(done.status) == 42);
  CHECK(done.output.starts_with("--json|two words|1\na, $b 42\n"));
  nlohmann::json report = nlohmann::json::parse(read_file(folder.path() / "report.json"));
  CHECK(report["format"] == 1);
  CHECK(report["launches"][0]["kernel"] == "scale");
  CHECK(report["launches"][0]["global_load_requests"] == 2);
  CHECK(report["launches"][0]["global_store_sectors"] == 1);
  CHECK(report["launches"][0]["lines"][0]["file"] == "device.cu");
}

TEST_CASE("run names each mistake of a whole program once, on its line") {
  const fs::path file = test_file("judge/mistakes.cu");
  const std::vector<std::string> lines = split(read_file(file), '\n');
  int tried = 0;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    // A marked line ends in `// <- MISTAKE: KIND`, or in `// <- MISTAKE: warning KIND`.
    const std::string mistake = between(lines[i], "// <- ", ":");
    if (mistake.empty()) continue;
    const RunResult result = run_program({.files = {file}, .arguments = {mistake}});
    INFO(mistake, report_of(result));
    CHECK(result.findings.size() == 1);
    if (result.findings.empty()) continue;
    const Finding& finding = result.findings[0];
    CHECK(lines[i].ends_with((finding.severity == Severity::Warning ? ": warning " : ": ") +
                             std::string(name_of(finding.kind))));
    CHECK(std::ranges::count(finding.locations, static_cast<int>(i + 1), &Location::line) > 0);
    ++tried;
  }
  CHECK(tried >= 15);
  const RunResult clean = run_program({.files = {file}, .arguments = {"none"}});
  CHECK_MESSAGE(clean.findings.empty(), report_of(clean));
  CHECK(clean.exit_code == 0);
}

TEST_CASE("run says when nvcc has moved the test at fault, and -G then tells right code from wrong") {
  const TemporaryFolder folder;
  const auto output = [&](const std::string& name, const char* option, int exit_code) {
    const fs::path file = folder.path() / "flag.cu";
    write_file(file, read_file(test_file("cases/vectoradd." + name + ".cu")) + R"(
int main() {
  half* all;
  cudaMalloc(&all, 6000);
  cudaMemset(all, 0, 6000);
  solve(all, all + 1000, all + 2000, 1000);
  cudaFree(all);
})");
    return output_of(run_pmpp({"run", file, option}), exit_code);
  };
  CHECK_SAYS(output("ok_flag_of_one_thread", "-O3", 1), "nvcc has moved this");
  CHECK_SAYS(output("ok_flag_of_one_thread", "-G", 0), "0 errors, 0 warnings");
  CHECK_SAYS(output("flag_of_another_thread", "-G", 1), "race: ");
}

}  // namespace pmpp::test
