#include "classroom/gathering.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "classroom/intake/choice.h"
#include "classroom/people/groups.h"
#include "classroom/selection.h"
#include "classroom/work/migration.h"

namespace pmpp::classroom {
namespace {

constexpr std::size_t MAX_STRAYS_NAMED = 20;

Roster read_download(const fs::path& download, const fs::path& store, const fs::path& out,
                     std::vector<std::string>& remarks) {
  Roster roster = make_roster(list_download(download, store, out), !fs::is_directory(download));
  if (roster.students.empty()) {
    throw SetupError(download.string() +
                     " holds no student's work. It should be a download from Canvas, Moodle or Blackboard, or have a "
                     "folder for each student.");
  }
  for (const Student& student : roster.students) {
    if (student.platform != Platform::Plain) break;
    const Roster within = make_roster(student.files, false);
    if (within.platform != Platform::Plain && within.students.size() > 1) {
      throw SetupError(
          fmt::format("{} in {} is a whole download from {}, and not one student's work. Grade it by itself.",
                      student.id, download.string(), name_of(within.platform)));
    }
  }
  for (std::size_t i = 0; i < std::min(roster.strays.size(), MAX_STRAYS_NAMED); ++i)
    remarks.push_back(roster.strays[i] + " belongs to no student, and was not graded.");
  if (roster.strays.size() > MAX_STRAYS_NAMED)
    remarks.push_back(fmt::format("Nor were {} more such files.", roster.strays.size() - MAX_STRAYS_NAMED));
  return roster;
}

/// An archive was written when it was fetched. A folder may have been added to at any time.
std::chrono::system_clock::time_point time_of_download(const fs::path& download) {
  const auto now = std::chrono::system_clock::now();
  if (fs::is_directory(download)) return now;
  const auto age = fs::file_time_type::clock::now() - fs::last_write_time(download);
  return now - std::max(age, decltype(age)::zero());
}

/// Folders can join a platform's download only through the rows of its export.
Platform common_platform(const std::vector<Student>& students, bool has_export, const fs::path& out) {
  std::set<Platform> platforms;
  for (const Student& student : students) platforms.insert(student.platform);
  if (has_export && platforms.size() > 1) platforms.erase(Platform::Plain);
  if (platforms.size() == 1) return *platforms.begin();
  throw SetupError(
      fmt::format("{} would hold both {} and {} submissions, whose students are named differently. "
                  "Give the platform's export with --gradebook, or use another --out.",
                  out.string(), name_of(*platforms.begin()), name_of(*platforms.rbegin())));
}

/// A group's number is no student's, so it must not stay as an id.
void set_groups_apart(Assignment& assignment) {
  std::vector<Student>& students = assignment.roster.students;
  const bool are_all_groups = !(assignment.gradebook && assignment.gradebook->is_from(Platform::Moodle)) &&
                              assignment.roster.platform == Platform::Moodle && seem_to_be_groups(students);
  for (Student& student : students) {
    if (student.owner == Owner::Group || !(are_all_groups || is_listed_group(student, assignment) ||
                                           (assignment.gradebook && assignment.gradebook->is_group(student))))
      continue;
    student.owner = Owner::Group;
    student.id = "group-" + student.id;
  }
}

}  // namespace

void gather_students(Assignment& assignment, const fs::path& download, const fs::path& out, const Catalog& catalog) {
  const fs::path& store = assignment.unpacked.path();
  const ExportedGradebook* gradebook = assignment.gradebook ? &*assignment.gradebook : nullptr;
  Roster& roster = assignment.roster = download.empty() ? Roster{.strays = assignment.run.strays}
                                                        : read_download(download, store, out, assignment.remarks);
  std::vector<HandIn> earlier = load_hand_ins(out / "state", store);
  if (assignment.run.exercises.empty()) assignment.run = migrate_folder(out, roster, store, earlier);
  for (HandIn& one : earlier) one.student.answered = exercises_answered(one.student.files, catalog);

  std::vector<HandIn> given;
  std::set<std::string> downloaded;
  for (Student& student : std::exchange(roster.students, {})) {
    student.answered = exercises_answered(student.files, catalog);
    student.once_answered = exercises_answered(student.earlier_attempts, catalog);
    downloaded.insert(student.answered.begin(), student.answered.end());
    given.push_back(hand_in_of(std::move(student), download));
  }
  if (given.empty() && earlier.empty())
    throw SetupError(out.string() + " holds nobody's work. Grade a download into it");
  for (const HandIn& one : earlier) {
    if (download.empty()) downloaded.insert(one.student.answered.begin(), one.student.answered.end());
  }
  Merged merged =
      given.empty() ? Merged{std::move(earlier)} : merge_hand_ins(std::move(earlier), std::move(given), gradebook);
  Rubric& rubric = assignment.rubric;
  const std::string heading = gradebook != nullptr ? gradebook->heading() : "";
  require_same_assignment(out, assignment.run, merged, downloaded, rubric.exercise_names(), heading);
  for (const HandIn& one : merged.hand_ins) roster.students.push_back(one.student);
  roster.platform = common_platform(roster.students, gradebook != nullptr, out);
  if (rubric.exercises.empty()) add_exercises_handed_in(rubric, roster.students, catalog);
  for (const std::vector<std::string>& more :
       {merged.remarks, compare_with_rubric(rubric, downloaded, roster.students)})
    assignment.remarks.insert(assignment.remarks.end(), more.begin(), more.end());
  set_groups_apart(assignment);
  assignment.hand_ins = std::move(merged.hand_ins);
  if (download.empty()) return;
  assignment.run.strays = roster.strays;
  assignment.run.downloaded =
      2 * merged.recalled >= roster.students.size() ? std::nullopt : std::optional(time_of_download(download));
}

}  // namespace pmpp::classroom
