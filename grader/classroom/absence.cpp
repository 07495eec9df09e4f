#include "classroom/absence.h"

#include <fmt/format.h>

#include <algorithm>

#include "classroom/score.h"
#include "classroom/words.h"

namespace pmpp::classroom {
namespace {

using Moment = std::chrono::system_clock::time_point;

/// A few absences in a small class say nothing of the download.
constexpr std::size_t MANY_ABSENCES = 5;
/// The course's time zone is not known, so an extension lasts until it has ended in the last one.
constexpr std::chrono::hours LAST_ZONE{12};

bool is_absent(const Student& student) { return student.files.empty() && student.platform == Platform::Plain; }

bool may_be_work(const std::string& path) {
  const std::string name = folded(path);
  return is_archive_name(name) || name.ends_with(".cu") || name.ends_with(".cu.txt") || name.ends_with(".cpp");
}

/// Why any of those who are absent may have handed in after all, or "".
std::string doubt_of_class(const Assignment& assignment) {
  const std::vector<Student>& students = assignment.roster.students;
  for (const Student& student : students) {
    if (!assignment.gradebook || student.files.empty() || assignment.enrolment.rows.contains(student.id)) continue;
    if (student.owner == Owner::Group && student.platform != Platform::Moodle)
      return "no member of " + student.name + " is known";
    if (student.owner == Owner::Anonymous)
      return "the download is anonymous, and the export does not say whose each file is";
    if (student.owner == Owner::Group)
      return student.name +
             " is not the name of the participant with that number, so the download seems to be by group";
    // Canvas's and Moodle's ids are exact. A folder, or a group on Blackboard, may be called anything.
    if (student.platform == Platform::Plain || student.platform == Platform::Blackboard ||
        assignment.gradebook->is_from(Platform::Plain))
      return "the work of " + student.id + " fits no row of the gradebook, and may be theirs";
  }
  if (const auto& groups = assignment.enrolment.canvas_groups; !groups.empty())
    return groups.begin()->second +
           " is not the name in its row, and so seems to be a group, of which Canvas names only one member. Give the "
           "others with --groups";
  if (assignment.has_unknown_members) return "the list of groups may call them by another name";
  const std::vector<std::string>& strays = assignment.roster.strays;
  if (const auto stray = std::ranges::find_if(strays, may_be_work); stray != strays.end())
    return *stray + " belongs to no student, and may be theirs";
  // Those who have a mark already may have been graded from another download.
  const auto is_unmarked = [&](const Student& student) {
    const auto row = assignment.enrolment.rows.find(student.id);
    return is_absent(student) && row != assignment.enrolment.rows.end() &&
           assignment.enrolment.placeholders.contains(folded(assignment.gradebook->mark_in(row->second)));
  };
  const std::size_t unmarked = std::ranges::count_if(students, is_unmarked);
  if (unmarked < MANY_ABSENCES || 2 * unmarked <= students.size()) return "";
  return fmt::format("{} of {} students are not in the download, which may be of only a part of the class", unmarked,
                     students.size());
}

/// Why a student may still be allowed to hand in, or "".
std::string doubt_of_deadline(const Student& student, const StudentRule& rule, const Rubric& rubric,
                              std::optional<Moment> downloaded) {
  const std::optional<Time> due = rubric.late ? rubric.late->due : std::nullopt;
  const std::optional<Time> deadline = deadline_of(student, rule, due);
  if (student.has_unread_deadline || (rule.extension_days > 0 && !due))
    return "not handed in yet, with an extension whose end is not known";
  if (!deadline) return "";
  const auto grace =
      std::chrono::round<std::chrono::seconds>(Seconds(rubric.late ? rubric.late->grace_minutes * 60 : 0));
  if (deadline == due) {
    return downloaded && local_time(*downloaded) < *due + grace
               ? "not handed in yet, and the download is from before the deadline"
               : "";
  }
  const auto in_last_zone = [](Moment moment) {
    return Time(std::chrono::floor<std::chrono::seconds>(moment.time_since_epoch()) - LAST_ZONE);
  };
  const bool has_ended = downloaded && in_last_zone(*downloaded) >= *deadline + grace;
  return has_ended ? "" : "not handed in yet, and the class's download is from before the end of an extension";
}

}  // namespace

void doubt_absences(Assignment& assignment, std::optional<Moment> downloaded) {
  std::vector<Student>& students = assignment.roster.students;
  const bool is_in_question = !assignment.rubric.zero_if_absent && std::ranges::any_of(students, is_absent);
  const std::string doubt = is_in_question ? doubt_of_class(assignment) : "";
  if (!doubt.empty()) {
    assignment.remarks.push_back("Nobody gets 0 for being in no download: " + doubt +
                                 ". If they did hand in nothing, put zero_if_absent = true in the rubric.");
  }
  for (Student& student : students) {
    std::string& benefit = student.benefit_of_doubt;
    if (benefit.empty())
      benefit = doubt_of_deadline(student, assignment.rules[student.id], assignment.rubric, downloaded);
    if (benefit.empty() && !doubt.empty() && is_absent(student))
      benefit = "no work was found under this name, but it may be under another or in another download";
  }
}

}  // namespace pmpp::classroom
