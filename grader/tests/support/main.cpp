#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/files.h"
#include "base/machine.h"
#include "base/text.h"
#include "tests/support/skipping.h"

namespace {

/// Most of these tests use one core, and most of the others use all. So a whole run gives them a process of their own.
constexpr const char* ALONGSIDE =
    "*/tests/classroom/*,*/tests/cli/*,*/tests/vocabulary/*,*/tests/runtime/*,*/tests/released/*,*/tests/hopper/*";

/// A line for each test that has ended: a letter for how, and its name.
std::string endings;
constexpr char PASSED = 'p', FAILED = 'f', SKIPPED = 's';
/// Skipped tests are announced whatever the filters, so only one process counts them.
bool counts_skipped = true;

void note(char how, const char* name) { endings += how + std::string(name) + "\n"; }

bool is_set_to(const char* text, std::string_view value) { return text != nullptr && text == value; }

/// Names each test as it ends, so that a long run shows progress.
class Progress : public doctest::IReporter {
 public:
  explicit Progress(const doctest::ContextOptions&) {}

  void test_case_start(const doctest::TestCaseData& test) override { name_ = test.m_name; }
  void test_case_end(const doctest::CurrentTestCaseStats& test) override {
    note(test.testCaseSuccess ? PASSED : FAILED, name_);
    std::printf("%s %6.1f s  %s\n", test.testCaseSuccess ? "ok    " : "FAILED", test.seconds, name_);
    std::fflush(stdout);
  }
  void test_case_skipped(const doctest::TestCaseData& test) override {
    if (!test.m_skip || !counts_skipped) return;
    if (is_set_to(std::getenv("PMPP_REQUIRE_TESTS"), "1") && !is_set_to(test.m_description, pmpp::test::Excuse::MARK)) {
      note(FAILED, test.m_name);
      std::printf("FAILED: skipped  %s\n", test.m_name);
      return;
    }
    note(SKIPPED, test.m_name);
    std::printf("skipped          %s\n", test.m_name);
  }

  void test_run_end(const doctest::TestRunStats&) override {}
  void report_query(const doctest::QueryData&) override {}
  void test_run_start() override {}
  void test_case_reenter(const doctest::TestCaseData&) override {}
  void test_case_exception(const doctest::TestCaseException&) override {}
  void subcase_start(const doctest::SubcaseSignature&) override {}
  void subcase_end() override {}
  void log_assert(const doctest::AssertData&) override {}
  void log_message(const doctest::MessageData&) override {}

 private:
  const char* name_ = "";
};

int run_tests(doctest::Context& context, const char* filter, const char* files) {
  context.addFilter(filter, files);
  return context.run();
}

int run_in_two_processes(doctest::Context& context) {
  const pmpp::TemporaryFolder folder;
  const auto file = folder.path() / "endings";
  const pid_t other = fork();
  if (other == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    counts_skipped = false;
    const int status = run_tests(context, "source-file", ALONGSIDE);
    pmpp::write_file(file, endings);
    std::exit(status);
  }
  const int own = run_tests(context, "source-file-exclude", ALONGSIDE);
  int status = 0;
  if (other > 0 && waitpid(other, &status, 0) == other && std::filesystem::exists(file)) {
    endings += pmpp::read_file(file);
  } else {
    note(FAILED, "the second process of tests, which did not finish");
  }
  return own != 0 || status != 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}

/// Names the failures and gives the totals. False if there are any failures.
bool sum_up() {
  int passed = 0, failed = 0, skipped = 0;
  for (const std::string& line : pmpp::split(endings, '\n')) {
    if (line.empty()) continue;
    ++(line[0] == PASSED ? passed : line[0] == FAILED ? failed : skipped);
    if (line[0] == FAILED) std::printf("FAILED: %s\n", line.c_str() + 1);
  }
  if (!endings.empty()) std::printf("%d passed, %d failed, %d skipped\n", passed, failed, skipped);
  return failed == 0;
}

}  // namespace

REGISTER_LISTENER("progress", 1, Progress);

int main(int argc, char** argv) {
  // A shell starts background jobs with these ignored, and the programs that the tests signal would inherit that.
  for (const int signal : {SIGINT, SIGQUIT, SIGTSTP, SIGPIPE, SIGCHLD}) std::signal(signal, SIG_DFL);
  doctest::Context context;
  context.setOption("minimal", true);
  context.applyCommandLine(argc, argv);
  const int status = argc == 1 && pmpp::core_count() > 1 ? run_in_two_processes(context) : context.run();
  return sum_up() ? status : EXIT_FAILURE;
}
