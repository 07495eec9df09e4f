#include "course/targets.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/installation.h"
#include "base/text.h"
#include "course/workspace.h"

namespace pmpp {
namespace {

std::string stem_of(const fs::path& file) {
  const std::string name = file.filename();
  return name.substr(0, name.find('.'));
}

std::vector<Target> targets_in(const Catalog& catalog, const fs::path& folder, const NamedExercise* chosen) {
  std::vector<Target> targets;
  for (auto entry = fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied);
       entry != fs::end(entry); ++entry) {
    const fs::path& file = entry->path();
    if (file.filename().string().starts_with('.')) entry.disable_recursion_pending();
    if (file.extension() != ".cu" && file.extension() != ".CU") continue;
    const NamedExercise* named = catalog.find(stem_of(file));
    if (named == nullptr && !stem_of(file).empty()) named = chosen;
    if (named != nullptr && (chosen == nullptr || named == chosen)) targets.push_back({file, named});
  }
  if (targets.empty())
    throw SetupError(
        fmt::format("{} holds no file that is named after an exercise, such as vectoradd.cu", folder.string()));
  std::ranges::sort(targets, {}, [](const Target& one) { return std::pair(one.exercise, one.file); });
  return targets;
}

/// `word` is the chapter's folder, such as `02-grids`, or its number.
bool is_in_chapter(const NamedExercise& exercise, const std::string& word) {
  const std::string number = exercise.chapter.substr(0, exercise.chapter.find('-'));
  return word == exercise.chapter || word == number || "0" + word == number;
}

std::vector<Target> targets_named(const Catalog& catalog, const std::string& word, const fs::path& workspace) {
  std::vector<Target> targets;
  for (const NamedExercise& exercise : catalog.all()) {
    if (catalog.find(word) == nullptr && is_in_chapter(exercise, word)) targets.push_back({{}, &exercise});
  }
  // A private chapter keeps its number, though the workbook may have one with the same.
  if (const auto own = std::ranges::find_if(targets, [](const Target& one) { return one.exercise->is_private(); });
      own != targets.end())
    std::erase_if(targets,
                  [chapter = own->exercise->chapter](const Target& one) { return one.exercise->chapter != chapter; });
  if (targets.empty()) targets.push_back({{}, &exercise_named(catalog, word)});
  const fs::path root = workspace.empty() ? require_workspace().root : workspace;
  for (Target& target : targets) target.file = shown_path(root / target.exercise->starter());
  return targets;
}

}  // namespace

std::vector<Target> find_targets(const Catalog& catalog, const std::string& word, const NamedExercise* chosen,
                                 const fs::path& workspace) {
  std::error_code problem;
  const fs::path path = here_or_in_workbook(word);
  const fs::file_status status = fs::status(path, problem);
  if (fs::is_directory(status)) return targets_in(catalog, path, chosen);
  // A program that the learner built may have the name of its exercise.
  if (!contains(word, "/") && !contains(word, ".") && (!fs::exists(status) || catalog.find(word) != nullptr))
    return targets_named(catalog, word, workspace);
  if (!fs::exists(status)) {
    const NamedExercise* meant = catalog.find(stem_of(word));
    throw SetupError(
        fmt::format("cannot read {}: {}{}", word, problem.message(),
                    meant == nullptr ? "" : ". For the exercise's own file, give just its name: " + meant->name));
  }
  if (chosen == nullptr) chosen = catalog.find(stem_of(word));
  if (chosen != nullptr) return {{path, chosen}};
  throw SetupError(
      fmt::format("{} is not named after an exercise. {}\nRename it, or say which it is with --exercise NAME. For a "
                  "program with a main, use pmpp run.",
                  word, suggestion(catalog, stem_of(word))));
}

fs::path here_or_in_workbook(const fs::path& path) {
  std::error_code ignored;
  const bool is_in_a_lesson = std::ranges::any_of(std::array{"solutions/", "chapters/", "docs/", "grader/"},
                                                  [&](const char* top) { return path.string().starts_with(top); });
  const fs::path there = workbook_folder() / path;
  return is_in_a_lesson && !fs::exists(path, ignored) && fs::exists(there, ignored) ? there : path;
}

void require_room_for_report(const fs::path& file) {
  if (file.empty()) return;
  for (const char* extension : {".cu", ".CU", ".cuh", ".h", ".hpp", ".c", ".cc", ".cpp", ".cxx"}) {
    if (file.extension() == extension)
      throw SetupError(fmt::format("{} is a name for source code. Give the report a file of its own", file.string()));
  }
  if (fs::is_directory(file)) throw SetupError(fmt::format("cannot write {}: it is a folder", file.string()));
  if (!fs::is_directory(fs::absolute(file).parent_path()))
    throw SetupError(fmt::format("cannot write {}: there is no folder {}", file.string(), file.parent_path().string()));
}

}  // namespace pmpp
