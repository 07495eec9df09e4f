#include "course/workspace.h"

#include "base/errors.h"
#include "base/installation.h"
#include "base/storage.h"
#include "base/text.h"
#include "judge/compile/recipe.h"

namespace pmpp {

bool workbook_is_clone() { return fs::is_directory(workbook_folder() / "grader"); }

std::optional<Workspace> find_workspace() {
  std::error_code ignored;
  const std::string named = environment("PMPP_WORKSPACE");
  const fs::path start = fs::canonical(named.empty() ? "." : named, ignored);
  for (fs::path folder = start; !folder.empty(); folder = folder.parent_path()) {
    if (fs::exists(Workspace{folder}.manifest(), ignored)) return Workspace{folder};
    if (folder == workbook_folder() || folder == folder.root_path()) break;
  }
  return workbook_is_clone() ? std::optional(Workspace{workbook_folder()}) : std::nullopt;
}

Workspace require_workspace() {
  if (std::optional<Workspace> found = find_workspace()) return *found;
  throw SetupError("this folder is not in a workspace. Change to yours, or make one with: pmpp init FOLDER");
}

std::string shown_page(const std::optional<Workspace>& workspace, const NamedExercise& exercise, const fs::path& page) {
  for (const fs::path& root : {workspace ? workspace->root : exercise.workbook, exercise.workbook, workbook_folder()}) {
    std::error_code ignored;
    if (fs::exists(root / page, ignored)) return shown_path(root / page);
  }
  return "";
}

std::string pristine_starter(const NamedExercise& exercise) {
  const fs::path copy = library_folder() / exercise.starter();
  return read_file(!exercise.is_private() && fs::exists(copy) ? copy : exercise.workbook / exercise.starter());
}

bool is_untouched(const Workspace& workspace, const NamedExercise& exercise) {
  std::error_code ignored;
  if (!fs::exists(workspace.file_of(exercise), ignored)) return true;
  try {
    return read_source(workspace.file_of(exercise)).text == decode_text(pristine_starter(exercise));
  } catch (const SetupError&) {
    return false;
  }
}

std::optional<fs::path> restore_starter(const Workspace& workspace, const NamedExercise& exercise) {
  const std::string starter = pristine_starter(exercise);
  const fs::path file = workspace.file_of(exercise);
  const Descriptor lock = lock_folder(workspace.state());
  std::optional<fs::path> copy;
  if (fs::exists(file)) {
    const std::string work = read_file(file);
    if (work == starter) return std::nullopt;
    copy = unused_name(workspace.state() / "replaced", exercise.name, "cu");
    write_durably(*copy, work);
  }
  write_durably(fs::weakly_canonical(file), starter);
  return copy;
}

}  // namespace pmpp
