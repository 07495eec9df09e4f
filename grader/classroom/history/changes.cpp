#include "classroom/history/changes.h"

#include <fmt/format.h>

#include <algorithm>

#include "classroom/gradebook/sheet.h"
#include "classroom/output/outputs.h"
#include "classroom/words.h"

namespace pmpp::classroom {
namespace {

std::string standing_of(const StudentMark& student) {
  return student.mark ? mark_text(*student.mark) : student.is_excused() ? "excused" : "no mark";
}

std::string or_none(const std::string& points) { return points.empty() ? "none" : points; }

const char* cause_of_change(const ExerciseMark& before, const ExerciseMark& after) {
  if (before.is_excused != after.is_excused) return after.is_excused ? "is excused" : "is no longer excused";
  if (before.score.share == after.score.share) return "is worth another share of the total";
  if (after.score.reason == SET_BY_THE_INSTRUCTOR) return "is set in the rubric";
  if (before.work.empty()) return "was marked by an earlier version of pmpp";
  if (before.work != after.work) return "has other work";
  if (before.definition != after.definition && before.grader == after.grader) return "has been redefined";
  if (before.grader != after.grader) return "was checked by another grader or compiler";
  return before.score.share && after.score.share ? "is marked by another rubric" : "was looked at again";
}

void add_exercise_changes(const StudentMark& before, const StudentMark& after, std::vector<std::string>& parts) {
  for (const ExerciseMark& now : after.exercises) {
    const auto then = std::ranges::find(before.exercises, now.exercise, &ExerciseMark::exercise);
    if (then == before.exercises.end()) {
      parts.push_back(now.exercise + " now counts");
    } else if (points_text(*then) != points_text(now) || then->is_excused != now.is_excused) {
      const bool says_more = then->score.reason != now.score.reason && !then->score.reason.empty();
      parts.push_back(
          fmt::format("{} {}: {} → {}{}", now.exercise, cause_of_change(*then, now), or_none(points_text(*then)),
                      or_none(points_text(now)),
                      says_more ? fmt::format(" (was: {}; now: {})", then->score.reason, now.score.reason) : ""));
    }
  }
  for (const ExerciseMark& then : before.exercises) {
    if (std::ranges::count(after.exercises, then.exercise, &ExerciseMark::exercise) == 0)
      parts.push_back(then.exercise + " no longer counts");
  }
}

void add_hand_changes(const StudentMark& before, const StudentMark& after, std::vector<std::string>& parts) {
  for (const CriterionMark& now : after.criteria) {
    const auto then = std::ranges::find(before.criteria, now.name, &CriterionMark::name);
    const std::string had = then != before.criteria.end() ? points_text(*then) : "";
    if (then == before.criteria.end()) parts.push_back(now.name + " now counts");
    if (had != points_text(now))
      parts.push_back(fmt::format("{}: {} → {}", now.name, or_none(had), or_none(points_text(now))));
  }
  for (const CriterionMark& then : before.criteria) {
    if (std::ranges::count(after.criteria, then.name, &CriterionMark::name) == 0)
      parts.push_back(then.name + " no longer counts");
  }
  for (const Adjustment& one : after.hand.adjustments) {
    if (std::ranges::count(before.hand.adjustments, one) == 0)
      parts.push_back(fmt::format("{} by hand: {}", points_text(one), one.reason));
  }
  for (const Adjustment& one : before.hand.adjustments) {
    if (std::ranges::count(after.hand.adjustments, one) == 0)
      parts.push_back(fmt::format("the {} by hand is gone", points_text(one)));
  }
}

std::string why_changed(const StudentMark& before, const StudentMark& after) {
  if (!after.kept.empty()) return "the gradebook has \"" + after.kept + "\", which a person entered";
  if (after.rule.mark) return "the rubric sets the mark";
  if (after.hand.is_excused) return "excused by hand";
  std::vector<std::string> parts;
  if (!before.kept.empty()) parts.push_back("the gradebook no longer has \"" + before.kept + "\"");
  if (before.rule.mark) parts.emplace_back("the rubric no longer sets the mark");
  if (before.hand.is_excused) parts.emplace_back("no longer excused");
  add_exercise_changes(before, after, parts);
  if (before.late_penalty != after.late_penalty)
    parts.push_back(fmt::format("late penalty: {} % → {} %", mark_text(100 * before.late_penalty),
                                mark_text(100 * after.late_penalty)));
  add_hand_changes(before, after, parts);
  return parts.empty() ? "the rubric has changed" : fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace

std::vector<Change> changes_between(const std::vector<StudentMark>& before, const std::vector<StudentMark>& after) {
  std::map<std::string, const StudentMark*> earlier;
  for (const StudentMark& student : before) earlier[student.id] = &student;
  std::vector<Change> changes;
  for (const StudentMark& now : after) {
    const auto then = earlier.extract(now.id);
    if (!then) {
      changes.push_back({now.id, now.name, "no mark", standing_of(now), "is new in the class"});
    } else {
      changes.push_back(
          {now.id, now.name, standing_of(*then.mapped()), standing_of(now), why_changed(*then.mapped(), now)});
    }
  }
  for (const auto& [id, then] : earlier)
    changes.push_back({id, then->name, standing_of(*then), "no mark", "is no longer in the class under this id"});
  std::erase_if(changes, [](const Change& change) { return change.before == change.after; });
  return changes;
}

std::string changes_csv(const std::vector<Changes>& all) {
  std::string csv = csv_line({"Version", "When", "ID", "Name", "Before", "After", "Why", "Reason given"});
  for (const auto& [version, when, reason, students] : all) {
    for (const auto& [id, name, before, after, why] : students)
      csv += csv_line({std::to_string(version), when, id, name, before, after, why, reason});
  }
  return marked_for_excel(csv);
}

}  // namespace pmpp::classroom
