#include "tests/support/expectations.h"

namespace pmpp::test {

// The labels of these files are model-labelled.
TEST_CASE("each common mistake is named on its line, and each unusual right answer passes") {
  on_all_cores(files_in(test_file("cases"), ".cu"), [](const fs::path& file) {
    const Result result = grade(file);
    INFO(report_of(result));
    check_expectation(read_file(file), result.findings, result.meets_all_goals());
  });
}

}  // namespace pmpp::test
