// Submissions that crash, hang or hog, through the real command line.
#include <fmt/format.h>
#include <sys/wait.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <thread>

#include "judge/compile/toolkit.h"
#include "tests/support/harness.h"

namespace pmpp::test {
namespace {

/// A folder to be TMPDIR, so that what a check leaves behind can be seen.
struct Scratch {
  TemporaryFolder folder;

  Command setting(const std::string& misdeed) const {
    return {.variables = {{"TMPDIR", folder.path()}, {"MISDEED", misdeed}}};
  }

  int processes() const {
    int count = 0;
    for (const fs::directory_entry& process : fs::directory_iterator("/proc")) {
      std::error_code gone;
      count += fs::read_symlink(process.path() / "cwd", gone).string().starts_with(folder.path().string()) ? 1 : 0;
    }
    return count;
  }

  void check_clean() const {
    CHECK(fs::is_empty(folder.path()));
    // A killed process that has lost its parent takes a moment to go.
    for (int tries = 0; tries < 500 && processes() > 0; ++tries)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    CHECK(processes() == 0);
  }
};

fs::path misbehaving_file() { return test_file("judge/vectorsum.misbehaves.cu"); }

int line_with(const std::string& misdeed) {
  const std::string text = read_file(misbehaving_file());
  return 1 + static_cast<int>(
                 std::count(text.begin(), text.begin() + static_cast<Index>(text.find("// " + misdeed + "\n")), '\n'));
}

struct Misdeed {
  std::string name;
  std::string kind;
  std::string message;  ///< a part of it
  bool has_line = true;
  std::vector<std::string> options{};
};

}  // namespace

TEST_CASE("a submission that misbehaves gets a plain finding, and leaves nothing behind") {
  const std::vector<Misdeed> misdeeds = {
      {"none", "", ""},
      {"null", "crash", "null pointer"},
      {"exit", "crash", "exit code 0"},
      {"quick exit", "crash", "exit code 0", false},
      {"throw", "crash", "aborted"},
      {"recursion", "crash", "bad address", false},
      {"host loop", "timeout", "host code"},
      {"printing", "timeout", "host code", true, {"--timeout", "1"}},
      {"sleep", "timeout", "host code", true, {"--timeout", "1"}},
      {"fork", "timeout", "host code", false, {"--timeout", "1"}},
      {"spin", "timeout", "never ends"},
      {"counting", "timeout", "device", false, {"--timeout", "1"}},
      {"huge host", "crash", "ran out of memory"},
      {"huge device", "api-error", "cudaMalloc failed"},
      {"assert", "crash", "assert"},
      {"garbage", "crash", "", false},
      {"sharing", "unsupported", "cudaIpcGetMemHandle"},
  };
  on_all_cores(misdeeds, [](const Misdeed& misdeed) {
    const Scratch scratch;
    std::vector<std::string> arguments = {"check",  misbehaving_file(), "--device", "emulator",
                                          "--json", "--case",           "n=1025"};
    arguments.insert(arguments.end(), misdeed.options.begin(), misdeed.options.end());
    const Finished done = run_pmpp(arguments, scratch.setting(misdeed.name));
    INFO(misdeed.name, "\n", done.output);
    scratch.check_clean();
    CHECK(WEXITSTATUS(done.status) == (misdeed.kind.empty() ? 0 : misdeed.kind == "unsupported" ? 3 : 1));
    CHECK(done.output.size() < 30'000);
    if (misdeed.kind.empty()) return;
    nlohmann::json finding = nlohmann::json::parse(done.output)["results"][0]["findings"][0];
    CHECK(finding["kind"] == misdeed.kind);
    CHECK(contains(finding["message"].dump(), misdeed.message));
    if (misdeed.has_line) CHECK(finding["locations"][0]["line"] == line_with(misdeed.name));
  });
}

TEST_CASE("Ctrl-C ends a check at once and leaves nothing behind, while compiling or while running") {
  for (const char* cache : {"/dev/null/none", ""}) {
    const Scratch scratch;
    Command command = scratch.setting("sleep");
    if (*cache != 0) command.variables["PMPP_CACHE"] = cache;
    command.arguments = {pmpp_program(), "check", misbehaving_file(), "--device", "emulator"};
    Capture output(1000);
    output.attach(command);
    Process check(command);
    while (scratch.processes() == 0) REQUIRE_FALSE(check.wait_for(Seconds(0.01)));
    check.signal(SIGINT);
    CHECK(WEXITSTATUS(check.wait_for(Seconds(50)).value_or(0)) == 128 + SIGINT);
    CHECK(output.take() == "pmpp: interrupted\n");
    scratch.check_clean();
  }
}

TEST_CASE("a verdict does not depend on the signals that the grader's parent ignores or blocks") {
  const Finished finished =
      run_command({{find_program("env"), "--ignore-signal=CHLD", "--block-signal", pmpp_program(), "check",
                    test_file("cases/vectorsum.ok_managed_totals.cu"), "--device", "emulator", "--case", "n=1025"}},
                  Seconds(300));
  CHECK_MESSAGE(finished.status == 0, finished.output);
}

TEST_CASE("wrong usage and a broken set-up exit with 2 and name the cause") {
  const std::string file = misbehaving_file();
  const std::vector<std::pair<std::vector<std::string>, std::string>> mistakes = {
      {{"check", "missing/vectoradd.cu"}, "No such file"},
      {{"check", "vectorad"}, "Did you mean vectoradd?"},
      {{"check", file, "--exercise", "sofmax"}, "Did you mean softmax?"},
      {{"check", test_file("CMakeLists.txt")}, "--exercise"},
      {{"check", test_file("support")}, "holds no file"},
      {{"check", "/dev/zero", "--exercise", "sort"}, "not a regular file"},
      {{"check", file, "--case", "n=0"}, "n is at least 1"},
      {{"check", file, "--device", "emulator", "--case", "n=52428800"}, "needs a GPU"},
      {{"check", file, "--seed", "-1"}, "--seed"},
      {{"check", file, "--timeout", "0"}, "--timeout"},
      {{"check", file, "--device", "cpu"}, "emulator"},
      {{"run", "missing.cu"}, "No such file"},
      {{"chek"}, "chek"},
  };
  for (const auto& [arguments, words] : mistakes) {
    const Finished done = run_pmpp(arguments);
    INFO(done.output);
    CHECK(WEXITSTATUS(done.status) == 2);
    CHECK(contains(done.output, words));
  }
  const Finished done = run_pmpp({"check", file}, {.variables = {{"PMPP_NVCC", "/nowhere/nvcc"}}});
  CHECK(WEXITSTATUS(done.status) == 2);
  CHECK(contains(done.output, "Install the CUDA Toolkit"));
}

TEST_CASE("a compiler that is killed fails nobody") {
  const TemporaryFolder folder;
  const fs::path nvcc = folder.path() / "nvcc";
  write_file(nvcc, "#!/bin/sh\n[ \"$1\" = --version ] || kill -9 $$\necho 'release 13.0,'\n");
  fs::permissions(nvcc, fs::perms::owner_all);
  const Finished done = run_pmpp({"check", misbehaving_file()}, {.variables = {{"PMPP_NVCC", nvcc}}});
  CHECK(WEXITSTATUS(done.status) == 2);
  CHECK(contains(done.output, "the compiler was stopped"));
}

TEST_CASE("a driver that is older than the toolkit is explained") {
  const TemporaryFolder folder;
  write_file(folder.path() / "driver.cpp", R"(extern "C" {
int cuInit(unsigned) { return 0; }
int cuDeviceGet(int*, int) { return 0; }
int cuDriverGetVersion(int* version) { *version = 11040; return 0; }
int cuDeviceGetName(char* name, int, int) { *name = 'X'; return 0; }
int cuDeviceGetAttribute(int* value, int, int) { *value = 8; return 0; }
})");
  REQUIRE(
      run_command({{toolkit().host_compiler, "-shared", "-fPIC", "driver.cpp", "-o", "libcuda.so.1"}, folder.path()})
          .status == 0);
  for (const auto& [device, exit_code] : {std::pair{"gpu", 2}, {"auto", 0}}) {
    const Finished done = run_pmpp({"check", misbehaving_file(), "--device", device, "--case", "n=1"},
                                   {.variables = {{"LD_LIBRARY_PATH", folder.path()}, {"MISDEED", "none"}}});
    INFO(done.output);
    CHECK(WEXITSTATUS(done.status) == exit_code);
    CHECK(contains(done.output, "driver runs CUDA 11.4 at most"));
  }
}

}  // namespace pmpp::test
