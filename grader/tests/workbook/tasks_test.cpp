#include <algorithm>

#include "judge/goals.h"
#include "report/text.h"
#include "tests/workbook/support/markdown.h"

namespace pmpp::test {

TEST_CASE("every task page gives the signature of solve, and says which file to edit") {
  for (const NamedExercise& one : chosen_exercises()) {
    INFO(one.task().string());
    const std::string page = read_file(one.task());
    std::string signature;
    for (const CodeBlock& block : code_blocks(page)) {
      if (block.language != "cuda") continue;
      for (const std::string& line : block.lines) signature += " " + trim(line);
    }
    CHECK(trim(signature) == "extern \"C\" void solve(" + one.parameters + ")");
    CHECK(contains(page, "`" + one.starter().string() + "`"));
    CHECK(contains(page, "pmpp check " + one.name + "`"));
  }
}

TEST_CASE("every task page has three hints") {
  for (const NamedExercise& one : chosen_exercises()) {
    INFO(one.task().string());
    const std::string page = read_file(one.task());
    for (const int hint : {1, 2, 3, 4}) {
      const std::string text = between(page, "<summary>Hint " + std::to_string(hint) + "</summary>", "</details>");
      CHECK(trim(text).empty() == (hint == 4));
    }
  }
}

TEST_CASE("every task page lists its exercise's goals and their limits") {
  for (const NamedExercise& one : chosen_exercises()) {
    INFO(one.task().string());
    std::string listed, defined;
    for (const auto& row : table_under(read_file(one.task()), "Goals")) listed += row.at(0) + " " + row.at(1) + "; ";
    for (const GoalResult& goal : judge_goals(one.goals, {})) {
      defined += goal.name + (goal.is_minimum ? " ≥ " : " ≤ ") + figure_text(goal.limit) + "; ";
      CHECK(std::ranges::count(one.cases.large, goal.at) == 1);
    }
    CHECK(listed == defined);
  }
}

TEST_CASE("every lesson leads to its exercises in their order") {
  for (const fs::path& lesson : lessons()) {
    const std::string list = between(read_file(lesson), "## Exercises\n", "\n## ");
    for (const NamedExercise& one : chosen_exercises()) {
      if (one.task().parent_path() != lesson.parent_path()) continue;
      INFO(one.name);
      CHECK(contains(list, std::to_string(one.position) + ". [" + one.name + "](" + one.name + ".md)"));
    }
  }
}

}  // namespace pmpp::test
