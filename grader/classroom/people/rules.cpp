#include "classroom/people/rules.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "classroom/words.h"

namespace pmpp::classroom {
namespace {

void add_rule(std::map<std::string, StudentRule>& rules, const std::string& key, const StudentRule& rule) {
  const auto [known, is_new] = rules.emplace(key, rule);
  if (!is_new)
    throw SetupError(fmt::format("{}: this student also has an entry at {}", rule.place, known->second.place));
}

void inherit(StudentRule& own, const StudentRule& group) {
  if (!own.mark) own.place = group.place;
  if (!own.mark) own.mark = group.mark;
  if (!own.handed_in) own.handed_in = group.handed_in;
  own.extension_days = std::max(own.extension_days, group.extension_days);
  own.extra_credit |= group.extra_credit;
  own.shares.insert(group.shares.begin(), group.shares.end());
  own.files = group.files;
  own.note = trim(group.note + " " + own.note);
}

}  // namespace

void assign_rules(Assignment& assignment) {
  const Directory directory = assignment.directory();
  const std::vector<Student>& students = assignment.roster.students;
  std::map<std::string, StudentRule> of_groups;
  for (const StudentRule& rule : assignment.rubric.students) {
    for (const auto& [exercise, share] : rule.shares) {
      if (!assignment.rubric.exercise_names().contains(exercise))
        assignment.remarks.push_back(
            fmt::format("{}: nobody handed in {}, so this share counts for nothing.", rule.place, exercise));
    }
    const Subject subject = assignment.subject_called(rule.student, rule.place, directory);
    add_rule(subject.is_group ? of_groups : assignment.rules, subject.key, rule);
  }
  for (const Student& student : students) {
    if (student.group.empty()) continue;
    const StudentRule& own = assignment.rules[student.id];
    for (const auto& [exercise, file] : own.files) {
      if (of_groups[student.group].files.emplace(exercise, file).first->second != file)
        throw SetupError(
            fmt::format("{}: another entry names another file of {} for {}", own.place, student.group, exercise));
    }
  }
  for (const Student& student : students) {
    if (of_groups.contains(student.group)) inherit(assignment.rules[student.id], of_groups[student.group]);
  }
}

}  // namespace pmpp::classroom
