#include <algorithm>
#include <set>

#include "tests/support/expectations.h"
#include "tests/workbook/support/graded.h"

namespace pmpp::test {

// The labels of these files are model-labelled.
TEST_CASE("each exercise rejects its typical wrong answers, and other sound techniques are well within its goals") {
  on_all_cores(files_in(test_file("submissions"), ".cu"), [](const fs::path& file) {
    if (file.parent_path().filename() == "full") return;
    const Result result = grade(file);
    INFO(report_of(result));
    check_expectation(read_file(file), result.findings, std::ranges::all_of(result.goals, is_clearly_met));
  });
}

TEST_CASE("every exercise has a wrong submission, and a second technique that meets its goals") {
  std::set<std::string> with_goals, with_wrong;
  for (const fs::path& file : files_in(test_file("submissions"), ".cu")) {
    const std::string name = split(file.filename().string(), '.')[0];
    const std::string expected = between(read_file(file), "// expect: ", "\n");
    if (expected != "pass") (expected == "goals" ? with_goals : with_wrong).insert(name);
  }
  for (const NamedExercise& one : catalog().all()) {
    INFO(one.name);
    CHECK(with_goals.contains(one.name));
    CHECK(with_wrong.contains(one.name));
  }
}

}  // namespace pmpp::test
