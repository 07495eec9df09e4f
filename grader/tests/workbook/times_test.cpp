// Each lesson has a table of its solutions' times. With PMPP_REWRITE_FIGURES=1, the full suite brings it up to date.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "judge/profile/ladder.h"
#include "report/profile.h"
#include "tests/workbook/support/markdown.h"
#include "timing/gpus.h"

namespace pmpp::test {
namespace {

using Row = std::vector<std::string>;
enum Column : std::uint8_t { SOLUTION, MEASURED, PREDICTED, LIMITER };

constexpr const char* HEADING = "Times";
constexpr const char* HEADER = "| Solution | Measured | Predicted | Limited by |\n|---|--:|--:|---|\n";
/// Another version of nvcc gives other instructions.
constexpr double SLACK = 0.15;

struct Step {
  const NamedExercise& exercise;
  std::string name;

  fs::path file() const { return exercise.solution(name == "reference" ? "" : "." + name); }
  const std::string& shape() const { return exercise.cases.benchmark.back(); }
};

std::vector<Step> steps_of(const fs::path& lesson) {
  std::vector<Step> steps;
  for (const NamedExercise& one : catalog().all()) {
    if (one.task().parent_path() != lesson.parent_path()) continue;
    for (const char* name : {"naive", "reference", "tuned"}) {
      if (const Step step{one, name}; fs::exists(step.file())) steps.push_back(step);
    }
  }
  return steps;
}

Row measured_row(const Step& step) {
  const std::vector<Rung> rungs = measured_rungs(step.exercise, step.shape(), timing::goal_gpu());
  const auto rung = std::ranges::find(rungs, step.name, &Rung::name);
  return {step.exercise.name + ", " + step.name, rung != rungs.end() ? time_text(rung->microseconds) : ""};
}

Row whole_row(const Step& step) {
  const Forecast made = forecast(read_source(step.file()), step.exercise, step.shape(), timing::goal_gpu());
  Row row = measured_row(step);
  if (made.depends_on_architecture(timing::goal_gpu().capability)) {
    row.insert(row.end(), {"", "(its code for Hopper is not predicted)"});
  } else if (made.prediction) {
    row.push_back(time_text(made.prediction->microseconds));
    row.emplace_back(timing::words_for(timing::worst_of(made.prediction->causes).first).name);
  } else {
    row.insert(row.end(), {"", "(no prediction: " + made.obstacle + ")"});
  }
  return row;
}

void rewrite_table(const fs::path& lesson, const std::vector<Row>& rows) {
  std::string page = read_file(lesson);
  const std::size_t start = page.find(HEADER);
  std::string table = HEADER;
  for (const Row& row : rows) table += fmt::format("| {} |\n", fmt::join(row, " | "));
  write_file(lesson, page.replace(start, page.find("\n\n", start) + 1 - start, table));
}

bool is_near(const std::string& shown, const std::string& now) {
  const auto number = [](const std::string& text) { return std::stod(replace_all(text, ",", "")); };
  return shown.empty() || now.empty() ? shown == now : std::abs(number(shown) / number(now) - 1) <= SLACK;
}

}  // namespace

TEST_CASE("every lesson gives the measured time of each of its solutions") {
  for (const fs::path& lesson : lessons()) {
    std::vector<Row> shown = table_under(read_file(lesson), HEADING);
    for (Row& row : shown) row.resize(PREDICTED);
    std::vector<Row> recorded;
    for (const Step& step : steps_of(lesson)) recorded.push_back(measured_row(step));
    CHECK_MESSAGE(shown == recorded, lesson.string());
  }
}

TEST_CASE("every predicted time in a lesson is the model's" * in_full_suite()) {
  on_all_cores(lessons(), [](const fs::path& lesson) {
    std::vector<Row> rows;
    for (const Step& step : steps_of(lesson)) rows.push_back(whole_row(step));
    if (rows.empty()) return;
    if (environment("PMPP_REWRITE_FIGURES") == "1") rewrite_table(lesson, rows);
    const std::vector<Row> shown = table_under(read_file(lesson), HEADING);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      INFO(fmt::format("{}", fmt::join(rows[i], " | ")));
      CHECK(is_near(shown.at(i).at(PREDICTED), rows[i][PREDICTED]));
      CHECK(shown.at(i).at(LIMITER) == rows[i][LIMITER]);
    }
  });
}

}  // namespace pmpp::test
