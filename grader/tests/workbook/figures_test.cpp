// A lesson writes a goal's figure as `<!-- FILE goal-name -->41.2`. With PMPP_REWRITE_FIGURES=1, this test brings every
// such figure up to date before it checks it.
#include <algorithm>
#include <cmath>

#include "report/text.h"
#include "tests/workbook/support/graded.h"
#include "tests/workbook/support/markdown.h"

namespace pmpp::test {
namespace {

/// How far a count of instructions may be from the one in a lesson, which another version of nvcc may have given.
constexpr double INSTRUCTION_SLACK = 0.15;

struct QuotedFigure {
  std::string file;
  std::string goal;
  std::size_t position = 0;
  std::string text;
};

std::vector<QuotedFigure> figures_in(const std::string& page) {
  std::vector<QuotedFigure> figures;
  for (auto at = page.find("<!-- "); at != std::string::npos; at = page.find("<!-- ", at + 1)) {
    const std::vector<std::string> words = split(between(std::string_view(page).substr(at), "<!-- ", " -->"), ' ');
    if (words.empty() || !words[0].ends_with(".cu")) continue;
    const std::size_t start = page.find("-->", at) + 3;
    std::string text = page.substr(start, page.find_first_not_of("0123456789,.", start) - start);
    text.erase(text.find_last_not_of(",.") + 1);
    figures.push_back({words[0], words.back(), start, text});
  }
  return figures;
}

/// Null if the file has no such figure.
const GoalResult* measured_goal(const QuotedFigure& figure) {
  for (const GoalResult& goal : graded(workbook_folder() / figure.file).goals) {
    if (replace_all(goal.name, " ", "-") == figure.goal && goal.value) return &goal;
  }
  return nullptr;
}

bool is_up_to_date(const std::string& text, const GoalResult& goal) {
  if (text.empty() || !counts_instructions(goal)) return text == figure_text(*goal.value);
  return std::abs(std::stod(replace_all(text, ",", "")) - *goal.value) <= INSTRUCTION_SLACK * *goal.value;
}

void rewrite_figures(const fs::path& lesson) {
  std::string page = read_file(lesson);
  const std::vector<QuotedFigure> figures = figures_in(page);
  std::for_each(figures.rbegin(), figures.rend(), [&](const QuotedFigure& figure) {
    if (const GoalResult* goal = measured_goal(figure))
      page.replace(figure.position, figure.text.size(), figure_text(*goal->value));
  });
  write_file(lesson, page);
}

}  // namespace

TEST_CASE("every figure in a lesson is the grader's") {
  on_all_cores(sampled_lessons(4, 0), [](const fs::path& lesson) {
    if (environment("PMPP_REWRITE_FIGURES") == "1") rewrite_figures(lesson);
    const std::vector<QuotedFigure> figures = figures_in(read_file(lesson));
    INFO(lesson.string(), ". To rewrite its figures, run this test with PMPP_REWRITE_FIGURES=1");
    const bool has_exercises = contains(read_file(lesson), "\n## Exercises\n");
    CHECK((!figures.empty() || !has_exercises));
    for (const QuotedFigure& figure : figures) {
      const GoalResult* goal = measured_goal(figure);
      INFO(figure.file, " ", figure.goal, " is ", (goal ? figure_text(*goal->value) : "unknown"), ", not ",
           figure.text);
      CHECK((goal != nullptr && is_up_to_date(figure.text, *goal)));
    }
  });
}

}  // namespace pmpp::test
