#include "classroom/output/outputs.h"
#include "classroom/words.h"

namespace pmpp::classroom {

namespace {

using Topic = Notice::Topic;

/// One for each reason, with the exercises that it holds for.
void note_missing_shares(const StudentMark& student, std::vector<Notice>& notices) {
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const ExerciseMark& one : student.exercises) {
    if (!one.score.share && !one.is_excused) by_reason[one.score.reason].push_back(one.exercise);
  }
  for (const CriterionMark& one : student.criteria) {
    if (!one.points) by_reason[std::string("still to be marked in ") + HAND_MARKS_FILE].push_back(one.name);
  }
  for (const auto& [reason, exercises] : by_reason)
    notices.push_back({Topic::Unmarked, some_of(exercises, exercises.size()) + ": " + reason});
}

}  // namespace

std::vector<Notice> notices_of(const StudentMark& student) {
  std::vector<Notice> notices;
  if (student.needs_a_mark()) note_missing_shares(student, notices);
  if (!student.kept.empty()) {
    const bool has_earned = student.earned && !student.is_absent;
    notices.push_back({Topic::Kept, "keeps the \"" + student.kept + "\" that the gradebook already had" +
                                        (has_earned ? ", where the work earns " + mark_text(*student.earned) : "")});
  }
  if (student.is_absent && student.mark == 0 && !student.is_overridden())
    notices.push_back({Topic::Absent, "handed in nothing, and gets 0"});
  for (const ExerciseMark& one : student.exercises) {
    const std::string about = one.exercise + ": ";
    if (!one.remark.empty()) notices.push_back({Topic::Assumed, about + one.remark});
    if (one.record && !one.record->hidden_failure.empty())
      notices.push_back({Topic::Hidden, about + one.record->hidden_failure});
    if (!one.same_as.empty())
      notices.push_back({Topic::SameKernels, about + "its kernels compile to those of " + one.same_as});
  }
  if (student.is_capped && student.mark > 0 && !student.is_overridden())
    notices.push_back({Topic::Assumed, "is held at the total. To go above it, put extra_credit = true in the rubric"});
  for (const std::string& remark : student.remarks)
    notices.push_back({student.needs_a_mark() ? Topic::Unmarked : Topic::Assumed, remark});
  return notices;
}

std::string points_text(const ExerciseMark& one) {
  return one.score.share && !one.is_excused ? mark_text(*one.score.share * one.points) : "";
}

std::string points_text(const CriterionMark& one) { return one.points ? mark_text(*one.points) : ""; }

std::string points_text(const Adjustment& one) { return (one.points > 0 ? "+" : "") + mark_text(one.points); }

}  // namespace pmpp::classroom
