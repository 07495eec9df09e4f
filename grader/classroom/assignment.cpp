#include "classroom/assignment.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "classroom/absence.h"
#include "classroom/gathering.h"
#include "classroom/people/groups.h"
#include "classroom/people/rules.h"
#include "classroom/words.h"

namespace pmpp::classroom {
namespace {

constexpr std::uintmax_t MAX_GRADEBOOK_BYTES = 16 << 20;

/// Leaving an option out of a second run must not mark the class in another way.
void recall_file(fs::path& file, const fs::path& before, const char* option, std::vector<std::string>& remarks) {
  if (!file.empty() || before.empty()) return;
  if (!fs::exists(before)) {
    throw SetupError(fmt::format(
        "the marks in this folder were made with {} {}, which is gone. Give {} again, or use another --out.", option,
        before.string(), option));
  }
  file = before;
  remarks.push_back(fmt::format("Used {} {}, as the last run did.", option, shown_path(before)));
}

void settle_total(Rubric& rubric, const std::optional<double>& maximum) {
  if (rubric.total && maximum && *rubric.total != *maximum) {
    throw SetupError(
        fmt::format("the rubric's total is {}, but the gradebook's column is out of {}. Change one, or "
                    "leave the total out.",
                    *rubric.total, *maximum));
  }
  rubric.total = rubric.total.value_or(maximum.value_or(USUAL_TOTAL));
}

/// A penalty that could never apply must not pass in silence.
void check_late_policy(Assignment& assignment) {
  const LatePolicy& late = *assignment.rubric.late;
  const Platform platform = assignment.roster.platform;
  const bool has_times = platform == Platform::Moodle || platform == Platform::Blackboard;
  const auto has_time = [](const StudentRule& rule) { return rule.handed_in.has_value(); };
  if (!late.due && (has_times || std::ranges::any_of(assignment.rubric.students, has_time)))
    throw SetupError(late.place + ": [late] needs the deadline, such as due = 2026-03-01T23:59:00");
  if (platform == Platform::Moodle && !assignment.gradebook)
    throw SetupError(late.place + ": Moodle's times are in its grading worksheet. Give that with --gradebook");
  if (platform == Platform::Plain)
    assignment.remarks.emplace_back(
        "Folders carry no time, so only a student with handed_in in the rubric can be late.");
}

}  // namespace

Subject Assignment::subject_called(const std::string& text, const std::string& place,
                                   const Directory& directory) const {
  // A group's name may stand in its members' rows, but an id is surer than either.
  const auto group = group_names.find(folded(text));
  if (group != group_names.end() && std::ranges::count(roster.students, text, &Student::id) == 0) {
    if (directory.named(text).empty()) return {group->second, true};
    throw SetupError(
        fmt::format("{}: both a group and a student are called {}. Use the ids of those who are meant", place, text));
  }
  if (const std::string id = directory.id_of(text, place); !id.empty()) return {id};
  throw SetupError(
      fmt::format("{}: there is no student {}. Ids look like {}; someone who handed in nothing is known "
                  "only from --gradebook",
                  place, text, roster.students[0].id));
}

Assignment::Assignment(AssignmentFiles files, const fs::path& out, const Catalog& catalog)
    : run(load_last_run(out / "state").value_or(LastRun())) {
  if (files.gradebook.empty()) files.column = run.heading;
  recall_file(files.rubric, run.rubric, "--rubric", remarks);
  recall_file(files.gradebook, run.gradebook, "--gradebook", remarks);
  recall_file(files.groups, run.groups, "--groups", remarks);
  if (files.past.empty()) files.past.assign(run.past.begin(), run.past.end());
  rubric = read_rubric(files.rubric, catalog);
  if (!files.groups.empty()) group_list = read_group_list(files.groups);
  if (!files.gradebook.empty())
    gradebook.emplace(read_file(files.gradebook, MAX_GRADEBOOK_BYTES), files.gradebook, files.column, rubric.title);
  if (gradebook && !rubric.total && !gradebook->maximum())
    remarks.push_back(fmt::format("Neither the export nor a rubric says what {} is out of, so the marks are out of {}.",
                                  gradebook->heading(), USUAL_TOTAL));
  settle_total(rubric, gradebook ? gradebook->maximum() : std::nullopt);

  rubric.points_for_exercises();

  gather_students(*this, files.submissions, out, catalog);
  if (rubric.late) check_late_policy(*this);
  if (gradebook) enrolment = enrol(roster, *gradebook, rubric.late.has_value());
  share_group_work(*this);
  if (!gradebook && roster.platform == Platform::Moodle) {
    remarks.emplace_back(
        "If this was a group assignment, upload nothing until you have graded it with Moodle's "
        "worksheet: only that tells a group's number from a participant's.");
  }
  std::ranges::stable_sort(roster.students, {}, [](const Student& one) { return folded(one.name); });

  assign_rules(*this);
  doubt_absences(*this, run.downloaded);

  const auto whole = [](const fs::path& file) { return file.empty() ? file : fs::absolute(file); };
  run.rubric = whole(files.rubric);
  run.gradebook = whole(files.gradebook);
  run.groups = whole(files.groups);
  run.past.clear();
  for (const fs::path& past : files.past) run.past.push_back(whole(past));
  run.heading = gradebook ? gradebook->heading() : "";
  run.exercises = rubric.exercise_names();
}

}  // namespace pmpp::classroom
