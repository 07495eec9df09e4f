#include "classroom/marks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/storage.h"
#include "classroom/intake/choice.h"
#include "classroom/isolation/isolation.h"
#include "classroom/near_miss.h"
#include "classroom/words.h"
#include "classroom/work/tooling.h"

namespace pmpp::classroom {
namespace {

std::string why_no_record(const std::string& task, const Journal& journal) {
  const std::string failure = journal.failure(task);
  return failure.empty() ? "not checked yet" : "the grader failed: " + failure;
}

Score score_weighed(const ExerciseMark& one, const Scheme& scheme, const Journal& journal) {
  const std::optional<Record> starter = journal.record(starter_task(one.exercise));
  const std::optional<Record> file = journal.record(one.weighing_task);
  if (starter && file) return score_near_miss(*one.record, scheme, starter->closeness, file->closeness);
  return {std::nullopt, fmt::format("fails ({}), and for its partial credit: {}", one.record->kind,
                                    why_no_record(file ? starter_task(one.exercise) : one.weighing_task, journal))};
}

Score score_file(const ExerciseMark& one, const Scheme& scheme, const Journal& journal) {
  if (!one.record) return {std::nullopt, why_no_record(one.task, journal)};
  if (may_be_a_near_miss(*one.record, scheme)) return score_weighed(one, scheme, journal);
  if (one.timing_task.empty()) return score_record(*one.record, scheme, {.message = "it was not timed"});
  return score_record(*one.record, scheme,
                      one.timing.value_or(Record{.message = why_no_record(one.timing_task, journal)}));
}

/// Why an exercise with no file may yet have been handed in, or "". An untouched starter shows that it was not.
std::string doubt_of_missing(const std::string& missing, const Student& student, const Rubric& rubric,
                             bool has_starter) {
  if (student.once_answered.contains(missing)) return "an answer to it was handed in earlier, and not the last time";
  if (!student.benefit_of_doubt.empty() || has_starter) return student.benefit_of_doubt;
  for (const std::string& exercise : student.answered) {
    if (std::ranges::count(rubric.exercises, exercise, &Scheme::exercise) == 0)
      return "no answer to it was found, but one to " + exercise + ", which is not part of this assignment";
  }
  return "";
}

/// Someone who hands in only a notebook, a link or a report has not handed in nothing.
void doubt_work_with_no_answer(StudentMark& marks, const Student& student, bool has_starter) {
  const auto is_missing = [](const ExerciseMark& one) { return one.score.share == 0; };
  if (!std::ranges::all_of(marks.exercises, is_missing) || (marks.is_absent && student.platform == Platform::Plain))
    return;
  const std::string found = marks.is_absent ? "handed in no file, but may have typed an answer on the platform"
                                            : "handed in " + count_of(student.files.size(), "file") + ", such as " +
                                                  student.files[0].path + ", but no answer to these exercises";
  if (has_starter) return marks.remarks.push_back(found);
  for (ExerciseMark& one : marks.exercises) one.score = {std::nullopt, found};
}

ExerciseMark plan_exercise(const Student& student, const StudentRule& rule, const Scheme& scheme, Planning& planning,
                           bool& has_starter) {
  const NamedExercise& exercise = *planning.catalog.find(scheme.exercise);
  const auto named = rule.files.find(scheme.exercise);
  const Choice choice = choose_file(student, exercise, planning.catalog, planning.rubric.exercises.size() == 1,
                                    named != rule.files.end() ? named->second : "");
  ExerciseMark one{.exercise = scheme.exercise, .remark = choice.remark, .work = "none"};
  if (choice.file == nullptr) {
    const std::string doubt = choice.doubt.empty()
                                  ? doubt_of_missing(scheme.exercise, student, planning.rubric, choice.has_starter)
                                  : choice.doubt;
    one.score = doubt.empty() ? Score{0, "not handed in"} : Score{std::nullopt, doubt};
    has_starter |= choice.has_starter;
    return one;
  }
  Task task{scheme.exercise, choice.file->path, texts_for(*choice.file, student), "", tooling_for(exercise)};
  task.tooling.gpu = planning.gpu;
  one.file = task.file;
  one.task = (student.group.empty() ? "" : "+group-") +
             file_name_for(student.group.empty() ? student.id : student.group) + "." + scheme.exercise;
  for (const auto& [path, text] : task.texts) one.work = digest_of(one.work + text);
  one.definition = task.tooling.exercise;
  one.grader = task.tooling.grader + task.tooling.toolkit;
  if (planning.journal.add(one.task, task)) ++planning.outdated;
  return one;
}

/// The points of an exercise that a student is excused from go to the others.
void share_out_points(StudentMark& marks, const Rubric& rubric) {
  const auto weight_of = [&](const Scheme& scheme) {
    return marks.hand.excused_from.contains(scheme.exercise) ? 0 : scheme.weight;
  };
  double weights = 0;
  for (const Scheme& scheme : rubric.exercises) weights += weight_of(scheme);
  marks.hand.is_excused |= weights == 0;
  for (std::size_t i = 0; i < marks.exercises.size(); ++i) {
    ExerciseMark& one = marks.exercises[i];
    one.is_excused = marks.hand.excused_from.contains(one.exercise);
    one.points = weights == 0 ? 0 : rubric.points_for_exercises() * weight_of(rubric.exercises[i]) / weights;
  }
}

double adjusted(double mark, StudentMark& student, const Rubric& rubric) {
  if (student.hand.adjustments.empty()) return mark;
  for (const Adjustment& adjustment : student.hand.adjustments) mark += adjustment.points;
  const bool may_exceed = rubric.extra_credit || student.rule.extra_credit;
  const double given = std::max(0.0, may_exceed ? mark : std::min(mark, *rubric.total));
  student.is_capped = mark_text(given) != mark_text(mark);
  return given;
}

}  // namespace

std::string StudentMark::page() const { return "feedback/" + readable_name_for(id) + ".html"; }

std::string ClassMarks::isolation() const {
  std::set<std::string> names;
  for (const StudentMark& student : students) {
    for (const ExerciseMark& one : student.exercises) {
      if (one.record) names.insert(one.record->isolation);
    }
  }
  std::string text;
  for (const std::string& name : names) text.append(text.empty() ? "" : "; ").append(isolation_named(name).description);
  return text.empty() ? "nothing was run" : text;
}

std::size_t ClassMarks::unmarked() const { return std::ranges::count_if(students, &StudentMark::needs_a_mark); }

StudentMark plan_marks(const Student& student, const StudentRule& rule, const HandMarks& hand, Planning& planning,
                       const std::vector<ExerciseMark>& frozen) {
  const Rubric& rubric = planning.rubric;
  StudentMark marks{.id = student.id,
                    .name = student.name,
                    .rule = rule,
                    .owner = student.owner,
                    .is_absent = student.files.empty(),
                    .hand = hand,
                    .group = student.group,
                    .section = student.section};
  bool has_starter = false;
  for (const Scheme& scheme : rubric.exercises) {
    const auto kept = std::ranges::find(frozen, scheme.exercise, &ExerciseMark::exercise);
    marks.exercises.push_back(kept != frozen.end() ? *kept
                                                   : plan_exercise(student, rule, scheme, planning, has_starter));
  }
  if (frozen.empty()) doubt_work_with_no_answer(marks, student, has_starter);
  share_out_points(marks, rubric);
  for (const Criterion& criterion : rubric.criteria) {
    CriterionMark& one = marks.criteria.emplace_back(CriterionMark{criterion.name, criterion.points});
    if (marks.is_absent) one.points = 0;
    if (hand.criteria.contains(one.name)) one.points = hand.criteria.at(one.name);
  }
  if (const std::string excess = excess_of(rule, *rubric.total); !excess.empty()) marks.remarks.push_back(excess);
  if (rubric.late) {
    marks.days_late = days_late(student, rule, *rubric.late);
    marks.late_penalty = std::min(rubric.late->limit, rubric.late->penalty * marks.days_late);
  }
  return marks;
}

void settle_marks(StudentMark& student, const Rubric& rubric, const Journal& journal) {
  for (ExerciseMark& one : student.exercises) {
    if (!one.task.empty()) one.record = journal.record(one.task);
    if (!one.timing_task.empty()) one.timing = journal.record(one.timing_task);
  }
  if (student.is_frozen) return;
  double earned = 0;
  bool is_complete = true;
  for (std::size_t i = 0; i < student.exercises.size(); ++i) {
    ExerciseMark& one = student.exercises[i];
    if (!one.task.empty() && !one.is_frozen) one.score = score_file(one, rubric.exercises[i], journal);
    if (const auto set = student.rule.shares.find(one.exercise); set != student.rule.shares.end())
      one.score = {set->second, SET_BY_THE_INSTRUCTOR};
    is_complete &= one.score.share || one.points == 0;
    earned += one.score.share.value_or(0) * one.points;
  }
  for (const CriterionMark& one : student.criteria) {
    is_complete &= one.points.has_value();
    earned += one.points.value_or(0);
  }
  student.mark = student.rule.mark;
  if (!student.mark && is_complete && !student.hand.is_excused)
    student.mark = std::round(adjusted(earned * (1 - student.late_penalty), student, rubric) * 100) / 100;
  if (!excess_of(student.rule, *rubric.total).empty()) student.mark.reset();
}

}  // namespace pmpp::classroom
