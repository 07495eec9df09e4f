#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <chrono>
#include <cstdio>

namespace {

/// Names each test as it ends, so that a long run shows progress, and closes with one line of totals.
class Progress : public doctest::IReporter {
 public:
  explicit Progress(const doctest::ContextOptions&) {}

  void test_case_start(const doctest::TestCaseData& test) override { name_ = test.m_name; }
  void test_case_end(const doctest::CurrentTestCaseStats& test) override {
    ++(test.testCaseSuccess ? passed_ : failed_);
    std::printf("%s %6.1f s  %s\n", test.testCaseSuccess ? "ok    " : "FAILED", test.seconds, name_);
    std::fflush(stdout);
  }
  void test_case_skipped(const doctest::TestCaseData& test) override {
    if (!test.m_skip) return;
    ++skipped_;
    std::printf("skipped          %s\n", test.m_name);
  }
  void test_run_end(const doctest::TestRunStats&) override {
    std::printf("%d passed, %d failed, %d skipped\n", passed_, failed_, skipped_);
  }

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
  int passed_ = 0;
  int failed_ = 0;
  int skipped_ = 0;
};

}  // namespace

REGISTER_LISTENER("progress", 1, Progress);

int main(int argc, char** argv) {
  doctest::Context context;
  context.setOption("minimal", true);
  context.applyCommandLine(argc, argv);
  return context.run();
}
