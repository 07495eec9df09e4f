#include "course/paths.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/errors.h"
#include "base/installation.h"
#include "base/storage.h"
#include "base/text.h"

namespace pmpp {
namespace {

constexpr int PATH_FORMAT = 1;

fs::path choice_file(const Workspace& workspace) { return workspace.state() / "path.json"; }

void add_tasks(const std::string& row, ReadingPath& path) {
  for (const std::string& piece : split(row, '(')) {
    const fs::path target = piece.substr(0, piece.find(')'));
    if (target.string().starts_with("../chapters/") && target.stem() != "README")
      path.exercises.push_back(target.stem());
  }
}

std::string page_of_paths() { return decode_text(read_file(workbook_folder() / "docs/paths.md")); }

}  // namespace

std::vector<Week> course_weeks() {
  std::vector<Week> weeks;
  for (const std::string& line : split(between(page_of_paths(), "<!-- path: course -->", "\n#"), '\n')) {
    ReadingPath tasks;
    if (line.starts_with('|')) add_tasks(line, tasks);
    if (tasks.exercises.empty()) continue;
    const std::vector<std::string> cells = split(line, '|');
    Week week{static_cast<int>(weeks.size()) + 1, {}, tasks.exercises, trim(cells.back())};
    for (const std::string& link : split(cells.at(2), '[')) {
      if (contains(link, "]"))
        week.lessons.emplace_back(link.substr(0, link.find(']')), between(link, "chapters/", "/"));
    }
    weeks.push_back(std::move(week));
  }
  return weeks;
}

std::vector<ReadingPath> paths_in(const std::string& page) {
  std::vector<ReadingPath> paths;
  bool is_inside = false;
  for (const std::string& line : split(page, '\n')) {
    if (line.starts_with('#')) is_inside = false;
    if (line.starts_with("<!-- path: ")) {
      paths.push_back({between(line, ": ", " -->")});
      is_inside = true;
    }
    if (is_inside && line.starts_with('|')) add_tasks(line, paths.back());
  }
  return paths;
}

ReadingPath path_named(const std::string& name) {
  if (name == BY_CHAPTER) return {name};
  for (const Week& week : course_weeks()) {
    if (week.path_name() == name) return {name, week.exercises};
  }
  std::string names;
  for (const ReadingPath& path : paths_in(page_of_paths())) {
    if (path.name == name) return path;
    names += path.name + ", ";
  }
  throw SetupError(fmt::format("there is no path called {}. There are: {}and {}", name, names, BY_CHAPTER));
}

ReadingPath path_of(const Workspace& workspace, std::string& problem) {
  const fs::path file = choice_file(workspace);
  try {
    if (!fs::exists(file)) return {BY_CHAPTER};
    const auto stored = nlohmann::json::parse(read_file(file));
    if (stored.at("format") == PATH_FORMAT) return path_named(stored.at("path"));
    problem = "a newer pmpp wrote it";
  } catch (const nlohmann::json::exception&) {
    problem = "it is damaged";
  } catch (const std::runtime_error& error) {
    problem = error.what();
  }
  problem = fmt::format("cannot follow {}: {}. To choose again: {} init --path NAME", shown_path(file), problem,
                        program_name());
  return {BY_CHAPTER};
}

void choose_path(const Workspace& workspace, const ReadingPath& path) {
  write_durably(choice_file(workspace), nlohmann::json{{"format", PATH_FORMAT}, {"path", path.name}}.dump() + "\n");
}

std::size_t follow_path(Catalog& catalog, const ReadingPath& path) {
  if (path.exercises.empty()) return catalog.all().size();
  std::vector<const NamedExercise*> route;
  for (const std::string& name : path.exercises) {
    const NamedExercise* exercise = catalog.find(name);
    if (exercise != nullptr && !exercise->is_private()) route.push_back(exercise);
  }
  for (const NamedExercise& exercise : catalog.all()) {
    if (!exercise.is_private()) continue;
    const auto last = std::ranges::find(route.rbegin(), route.rend(), exercise.chapter, &NamedExercise::chapter);
    route.insert(last == route.rend() ? route.end() : last.base(), &exercise);
  }
  std::vector<std::string> names;
  names.reserve(route.size());
  for (const NamedExercise* exercise : route) names.push_back(exercise->name);
  catalog.put_first(names);
  return names.size();
}

}  // namespace pmpp
