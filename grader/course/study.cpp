#include "course/study.h"

#include <algorithm>

#include "base/errors.h"
#include "course/editor.h"
#include "course/reading.h"

namespace pmpp {

Study::Study(Catalog exercises, const Progress::Warn& warn)
    : catalog(std::move(exercises)), path_length(catalog.all().size()) {
  const std::optional<Workspace> found = find_workspace();
  if (!found) return;
  set_up_editor(*found);
  progress.emplace(*found, warn);
  std::string problem;
  const ReadingPath chosen = path_of(*found, problem);
  if (!problem.empty()) warn(problem);
  path = chosen.name;
  path_length = follow_path(catalog, chosen);
}

const NamedExercise* Study::unfinished(const NamedExercise* after) const {
  if (!progress) return nullptr;
  const NamedExercise* next = first_unfinished(catalog, *progress, after);
  if (next == nullptr || is_on_path(*next)) return next;
  const NamedExercise* first = first_unfinished(catalog, *progress);
  return first != after && is_on_path(*first) ? first : next;
}

const NamedExercise& Study::named_or_unfinished(const std::string& name) const {
  for (const NamedExercise& exercise : catalog.all()) {
    if (progress && name.ends_with(".cu") && is_work(workspace(), exercise, name)) return exercise;
  }
  if (!name.empty()) return exercise_named(catalog, name);
  require_workspace();
  if (const NamedExercise* exercise = unfinished()) return *exercise;
  throw SetupError("every exercise has passed, so name the one that you mean");
}

Hints take_hints(Study& study, const NamedExercise& exercise, int number) {
  std::vector<std::string> hints = hints_for(exercise);
  const int total = static_cast<int>(hints.size());
  if (total == 0) return {};
  int shown = std::clamp(number, 1, total);
  const bool is_remembered = study.progress && study.progress->update(exercise, [&](Record& record) {
    shown = std::min(number > 0 ? number : record.hints + 1, total);
    record.hints = std::max(record.hints, shown);
  });
  return {{hints.begin(), hints.begin() + shown}, hints.size(), is_remembered};
}

std::optional<fs::path> start_again(Study& study, const NamedExercise& exercise) {
  std::optional<fs::path> copy = restore_starter(study.workspace(), exercise);
  // The last check is kept, so that putting the copy back also brings back its pass.
  study.progress->update(exercise, [](Record& record) { record.hints = 0; });
  return copy;
}

}  // namespace pmpp
