#include "classroom/history/scope.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "classroom/work/tooling.h"
#include "judge/catalog/loading.h"

namespace pmpp::classroom {
namespace {

bool has_the_same_parts(const Version& last, const Rubric& rubric) {
  const StudentMark& any = last.students.front();
  return last.total == *rubric.total &&
         std::ranges::equal(any.exercises, rubric.exercises, {}, &ExerciseMark::exercise, &Scheme::exercise) &&
         std::ranges::equal(any.criteria, rubric.criteria, {}, &CriterionMark::name, &Criterion::name);
}

}  // namespace

Regrade::Regrade(const Scope& scope, const Assignment& assignment, const std::optional<Version>& last,
                 const Catalog& catalog) {
  if (scope.students.empty() && scope.exercises.empty()) return;
  if (!last || !last->is_whole)
    throw SetupError("this version of pmpp has not finished a run in this folder. Regrade everyone first");
  if (!has_the_same_parts(*last, assignment.rubric))
    throw SetupError(
        "the rubric now has another total, or other exercises or criteria. That is for everyone: leave out --student "
        "and --exercise");
  for (const StudentMark& student : last->students) earlier_[student.id] = &student;
  for (const std::string& name : scope.exercises) {
    if (!assignment.rubric.exercise_names().contains(*exercises_.insert(exercise_named(catalog, name).name).first))
      throw SetupError(name + " is no part of this assignment");
  }
  const std::vector<Student>& students = assignment.roster.students;
  const Directory directory = assignment.directory();
  for (const std::string& name : scope.students) {
    const Subject subject = assignment.subject_called(name, "--student", directory);
    const std::string group =
        subject.is_group ? subject.key : std::ranges::find(students, subject.key, &Student::id)->group;
    for (const Student& student : students) {
      if (group.empty() ? student.id == subject.key : student.group == group) students_.insert(student.id);
    }
  }
}

StudentMark Regrade::plan(const Student& student, const StudentRule& rule, const HandMarks& hand,
                          Planning& planning) const {
  const auto earlier = earlier_.find(student.id);
  if (earlier == earlier_.end()) return plan_marks(student, rule, hand, planning);
  if (students_.empty() || students_.contains(student.id)) {
    std::vector<ExerciseMark> frozen = earlier->second->exercises;
    std::erase_if(frozen,
                  [&](const ExerciseMark& one) { return exercises_.empty() || exercises_.contains(one.exercise); });
    return plan_marks(student, rule, hand, planning, frozen);
  }
  StudentMark marks = *earlier->second;
  marks.owner = student.owner;
  marks.group = student.group;
  marks.section = student.section;
  marks.is_frozen = true;
  // What the export holds is read again when it is filled in.
  if (!std::exchange(marks.kept, "").empty()) marks.mark = std::exchange(marks.earned, std::nullopt);
  return marks;
}

std::string remark_on_frozen(const ClassMarks& marks, const Catalog& catalog) {
  std::map<std::string, std::string> definitions;
  for (const ExerciseMark& one : marks.students.front().exercises)
    definitions[one.exercise] = tooling_for(*catalog.find(one.exercise)).exercise;
  const auto is_behind = [&](const ExerciseMark& one) {
    return !one.task.empty() && one.definition != definitions[one.exercise];
  };
  const std::size_t count = std::ranges::count_if(
      marks.students, [&](const StudentMark& student) { return std::ranges::any_of(student.exercises, is_behind); });
  if (count == 0) return "";
  return fmt::format("An exercise has changed since it was checked for {}. Regrade everyone to mark them alike.",
                     count_of(count, "student"));
}

}  // namespace pmpp::classroom
