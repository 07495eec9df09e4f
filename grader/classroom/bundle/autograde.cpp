#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "classroom/bundle/bundle.h"
#include "classroom/intake/choice.h"
#include "classroom/prediction.h"
#include "classroom/stages.h"
#include "classroom/words.h"
#include "report/json.h"

namespace pmpp::classroom {
namespace {

/// PrairieLearn takes 1 MB in all.
constexpr std::size_t MAX_REPORT_BYTES = 20'000;

/// Gradescope says who handed in, when, and what their own deadline was. Times are in UTC from here on.
void read_gradescope_metadata(const fs::path& file, Student& student, Rubric& rubric) {
  const Json metadata = fs::exists(file) ? Json::parse(read_file(file), nullptr, false) : Json();
  const auto text_at = [&](const char* pointer) -> std::string {
    const Json::json_pointer path(pointer);
    return metadata.contains(path) && metadata[path].is_string() ? metadata[path] : "";
  };
  student.id = text_at("/users/0/email");
  student.name = text_at("/users/0/name");
  student.handed_in = time_in(text_at("/created_at"));
  const std::optional<Time> own = time_in(text_at("/users/0/assignment/due_date"));
  if (rubric.late) rubric.late->due = own ? own : time_in(text_at("/assignment/due_date"));
}

StudentRule rule_for(const Student& student, const Rubric& rubric) {
  const auto rule = std::ranges::find_if(rubric.students, [&](const StudentRule& one) {
    return folded(one.student) == folded(student.id) || folded(one.student) == folded(student.name);
  });
  return rule != rubric.students.end() ? *rule : StudentRule();
}

std::string test_output(const ExerciseMark& one, const Journal& journal) {
  const std::string report = (one.record ? journal.reports(one.task).text.substr(0, MAX_REPORT_BYTES) : "") +
                             (one.timing ? "\n" + journal.reports(one.timing_task).text : "");
  return fmt::format("{}{}{}\n\n{}", one.score.share ? "" : "No mark yet. ", one.score.reason,
                     one.remark.empty() ? "" : "; " + one.remark, report);
}

std::string summary_of(const StudentMark& student, const Journal& journal) {
  std::string text =
      fmt::format("Seed {}. Isolation: {}.", journal.conditions().seed, ClassMarks{.students = {student}}.isolation());
  if (!student.mark)
    text += "\nSome of this work has no mark yet, which is not a fail. Hand it in again, or ask your instructor.";
  if (student.late_penalty > 0)
    text += fmt::format("\nIt was late, which cost {} %.", mark_text(100 * student.late_penalty));
  return student.rule.note.empty() ? text : text + "\n" + student.rule.note;
}

Json gradescope_results(const StudentMark& student, const Journal& journal) {
  Json tests = Json::array();
  double earned = 0;
  for (const ExerciseMark& one : student.exercises) {
    Json test = {{"name", one.exercise + (one.score.share ? "" : " (no mark yet)")},
                 {"output", test_output(one, journal)},
                 {"output_format", "text"},
                 {"visibility", "visible"}};
    if (one.score.share) {
      earned += *one.score.share * one.points;
      test.update({{"score", *one.score.share * one.points}, {"max_score", one.points}});
    }
    const bool passed =
        one.score.share == 1 || (one.score.share > 0 && one.record && one.record->verdict == Verdict::Pass);
    test["status"] = passed ? "passed" : "failed";
    tests.push_back(test);
  }
  // Gradescope needs a number, so until every exercise has a mark it gets the points so far.
  return {{"score", student.mark.value_or(earned * (1 - student.late_penalty))},
          {"output", summary_of(student, journal)},
          {"output_format", "text"},
          {"extra_data", {{"needs_a_look", !student.mark}}},
          {"tests", tests}};
}

Json prairielearn_results(const StudentMark& student, double total, const Journal& journal) {
  Json tests = Json::array();
  Json errors = Json::array();
  for (const ExerciseMark& one : student.exercises) {
    tests.push_back({{"name", one.exercise},
                     {"points", one.score.share.value_or(0) * one.points},
                     {"max_points", one.points},
                     {"output", test_output(one, journal)}});
    // These cost no attempt.
    if (!one.score.share || (one.record && one.record->kind == name_of(Kind::CompileError)))
      errors.push_back(one.exercise + ": " + test_output(one, journal));
  }
  if (!errors.empty() || !student.mark)
    return {{"gradable", false}, {"format_errors", errors}, {"message", summary_of(student, journal)}};
  return {{"gradable", true},
          {"score", std::min(1.0, *student.mark / total)},
          {"message", summary_of(student, journal)},
          {"tests", tests}};
}

}  // namespace

void autograde(Autograder platform, const fs::path& root, const fs::path& rubric_file, const Catalog& catalog,
               const Executor& executor) {
  const bool is_gradescope = platform == Autograder::Gradescope;
  Rubric rubric = read_rubric(rubric_file, catalog);
  rubric.total = rubric.total.value_or(USUAL_TOTAL);
  // What a person marks is left to the platform.
  rubric.total = rubric.points_for_exercises();
  rubric.criteria.clear();
  settle_yardsticks(rubric, catalog, rubric_file.parent_path() / YARDSTICKS_FILE);
  const TemporaryFolder work;
  Student student{.files = list_download(root / (is_gradescope ? "submission" : "student"), work.path())};
  student.answered = exercises_answered(student.files, catalog);
  if (is_gradescope) read_gradescope_metadata(root / "submission_metadata.json", student, rubric);
  // A student may hand in many times, so a seed that stayed the same would let answers be learnt by heart.
  const Journal journal(work.path() / "state", random_seed(), false);
  Planning planning{rubric, catalog, journal};
  std::vector<StudentMark> students = {plan_marks(student, rule_for(student, rubric), {}, planning)};
  StudentMark& marks = students.front();

  // A container that runs out of time keeps what has been written.
  const auto publish = [&](Stage, std::size_t, std::size_t) {
    settle_marks(marks, rubric, journal);
    write_file(root / "results/results.json",
               json_text(is_gradescope ? gradescope_results(marks, journal)
                                       : prairielearn_results(marks, *rubric.total, journal)));
  };
  fs::create_directories(root / "results");
  run_stages(students, planning, executor, publish);
}

}  // namespace pmpp::classroom
