#include "classroom/handouts/semester.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "base/installation.h"
#include "base/storage.h"
#include "base/text.h"
#include "classroom/bundle/zip.h"
#include "course/init.h"
#include "judge/catalog/loading.h"

namespace pmpp::classroom {
namespace {

/// Its starter passes, so its points can only be for goals.
constexpr std::string_view RIGHT_FROM_THE_START = "fix_slow";

std::string filled_in(const char* name, const std::map<std::string, std::string>& values) {
  std::string text = read_file(library_folder() / "semester" / name);
  for (const auto& [key, value] : values) text = replace_all(text, fmt::format("@{}@", key), value);
  return text;
}

std::string lab_name(const Week& week) { return fmt::format("lab{:02}", week.number); }

/// `common` is a workspace to start from, since copying one is much quicker than making one durably.
void write_lab(const fs::path& folder, const Week& week, const fs::path& common, const Catalog& catalog) {
  std::string weights, lessons, tasks, files, exception;
  for (const auto& [title, chapter] : week.lessons)
    lessons += fmt::format("- [{}](workspace/chapters/{}/README.md)\n", title, chapter);
  for (const std::string& name : week.exercises) {
    const NamedExercise& exercise = exercise_named(catalog, name);
    const bool is_for_goals = name == RIGHT_FROM_THE_START;
    weights += name + (is_for_goals ? " = { weight = 1, correctness = 0 }  # its starter passes\n" : " = 1\n");
    if (is_for_goals)
      exception = fmt::format("- `{}` is right to begin with, so all its points are for goals.\n", name);
    tasks += fmt::format("| [{0}](workspace/chapters/{1}/{0}.md) | {2} | `{3}` |\n", name, exercise.chapter,
                         exercise.summary, exercise.starter().string());
    files += fmt::format("{}`{}.cu`", files.empty() ? "" : ", ", name);
  }
  const std::map<std::string, std::string> values = {{"NUMBER", std::to_string(week.number)},
                                                     {"HOURS", week.hours},
                                                     {"WEIGHTS", trim(weights)},
                                                     {"LESSONS", trim(lessons)},
                                                     {"TASKS", trim(tasks)},
                                                     {"FILES", files},
                                                     {"EXCEPTION", exception}};

  const fs::path given = folder / "students";
  fs::create_directories(given);
  fs::copy(common, given / "workspace", fs::copy_options::recursive);
  const Workspace workspace = init_workspace(catalog, given / "workspace", week.path_name()).workspace;
  // These name folders of this machine, and `init` makes them again on the student's.
  for (const char* own : {"editor", "exercises", "lock"}) fs::remove_all(workspace.state() / own);
  write_file(given / "handout.md", filled_in("handout.md", values));
  write_file(folder / "rubric.toml", filled_in("rubric.toml", values));
  write_zip(given, folder / (lab_name(week) + ".zip"));
}

}  // namespace

std::vector<Week> write_semester(const fs::path& folder, const Catalog& catalog) {
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder)))
    throw SetupError(folder.string() + " is not empty. Name a new folder for the course");
  std::vector<Week> weeks = course_weeks();
  const TemporaryFolder scratch;
  const fs::path common = init_workspace(catalog, scratch.path() / "workspace", "").workspace.root;
  std::string schedule;
  for (const Week& week : weeks) {
    throw_if_interrupted();
    write_lab(folder / lab_name(week), week, common, catalog);
    std::vector<std::string> titles;
    titles.reserve(week.lessons.size());
    for (const auto& [title, chapter] : week.lessons) titles.push_back(title);
    schedule +=
        fmt::format("| [{0}]({1}/students/handout.md) | {2} | {3} | {4} | [rubric]({1}/rubric.toml) |\n", week.number,
                    lab_name(week), fmt::join(titles, ", "), fmt::join(week.exercises, ", "), week.hours);
  }
  write_file(folder / "README.md", filled_in("overview.md", {{"SCHEDULE", trim(schedule)}}));
  return weeks;
}

}  // namespace pmpp::classroom
