#include "judge/installation.h"

#include "judge/system/errors.h"
#include "judge/system/text.h"
#include "judge/workspace/private_exercises.h"

namespace pmpp {

const fs::path& library_folder() {
  static const fs::path folder = fs::canonical("/proc/self/exe").parent_path().parent_path() / "lib/pmpp";
  return folder;
}

fs::path pmpp_program() { return library_folder().parent_path().parent_path() / "bin/pmpp"; }

const fs::path& workbook_folder() {
  static const fs::path folder = []() -> fs::path {
    const fs::path prefix = library_folder().parent_path().parent_path();
    for (const fs::path& candidate : {prefix / "share/pmpp", prefix.parent_path()}) {
      if (fs::is_directory(candidate / "chapters")) return candidate;
    }
    return PMPP_SOURCE_DIR;
  }();
  return folder;
}

fs::path cache_folder() {
  if (const std::string own = environment("PMPP_CACHE"); !own.empty()) return fs::absolute(own);
  if (const fs::path shared = environment("XDG_CACHE_HOME"); shared.is_absolute()) return shared / "pmpp";
  const fs::path home = environment("HOME");
  return home.empty() ? home : home / ".cache/pmpp";
}

std::string program_name() {
  const std::string launcher = environment("PMPP_LAUNCHER");
  return launcher.empty() ? "pmpp" : shell_word(launcher);
}

Catalog load_catalog(const OnCompile& on_compile) {
  const fs::path modules = library_folder() / "exercises";
  if (!fs::is_directory(modules))
    throw SetupError("the exercises are missing from " + modules.string() + ": build or install pmpp again");
  Catalog catalog;
  for (const fs::directory_entry& entry : fs::directory_iterator(modules)) {
    const fs::path& module = entry.path();
    if (module.extension() == ".so") catalog.add(module.stem(), module, workbook_folder());
  }
  for (const fs::path& folder : private_folders()) add_private_exercises(catalog, folder, on_compile);
  return catalog;
}

std::string pristine_starter(const NamedExercise& exercise) {
  const fs::path copy = library_folder() / exercise.starter();
  return read_file(exercise.workbook == workbook_folder() && fs::exists(copy) ? copy
                                                                              : exercise.workbook / exercise.starter());
}

}  // namespace pmpp
