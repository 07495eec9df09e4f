#include "course/init.h"

#include <fmt/format.h>

#include <map>

#include "base/errors.h"
#include "base/installation.h"
#include "base/storage.h"
#include "base/text.h"
#include "course/editor.h"
#include "course/paths.h"
#include "course/readme.h"
#include "course/workspace.h"
#include "judge/catalog/private_exercises.h"

namespace pmpp {
namespace {

/// After this heading and the format's number, each line of a manifest is a digest, a space and a path.
constexpr std::string_view MANIFEST_HEADING = "pmpp workspace, format ";
constexpr int MANIFEST_FORMAT = 1;

constexpr const char* SCRIPT = R"sh(#!/bin/sh
# Starts the grader for this workspace. If the grader has moved, run its init on this folder again.
grader={}
here=$(dirname "$(readlink -f "$0")")
[ -x "$grader" ] || grader=$(command -v pmpp)
if [ ! -x "$grader" ] || [ "$(readlink -f "$grader")" = "$here/pmpp" ]; then
  echo "pmpp: the grader has moved. From its new place, run: ./pmpp init $here" >&2
  exit 2
fi
if [ -z "${{PMPP_EXERCISES-}}" ] && [ -r "$here/.pmpp/exercises" ]; then
  PMPP_EXERCISES=$(cat "$here/.pmpp/exercises")
  export PMPP_EXERCISES
fi
PMPP_LAUNCHER=$0 PMPP_WORKSPACE=$here exec "$grader" "$@"
)sh";

/// By the path within a workspace.
using TextByPath = std::map<std::string, std::string>;

/// A damaged manifest reads as empty, and then no file that differs is replaced.
TextByPath read_manifest(const Workspace& workspace) {
  if (!fs::exists(workspace.manifest())) return {};
  const std::string text = decode_text(read_file(workspace.manifest()));
  if (!text.starts_with(MANIFEST_HEADING)) return {};
  if (std::strtol(text.c_str() + MANIFEST_HEADING.size(), nullptr, 10) > MANIFEST_FORMAT)
    throw SetupError(workspace.root.string() + " was made by a newer pmpp. Use that one, or upgrade this one");
  TextByPath digests;
  for (const std::string& line : split(text.substr(text.find('\n') + 1), '\n'))
    digests[line.substr(line.find(' ') + 1)] = line.substr(0, line.find(' '));
  return digests;
}

void write_manifest(const Workspace& workspace, const TextByPath& digests) {
  std::string text = fmt::format("{}{}\n", MANIFEST_HEADING, MANIFEST_FORMAT);
  for (const auto& [path, digest] : digests) text += fmt::format("{} {}\n", digest, path);
  write_durably(workspace.manifest(), text);
}

/// A clone's launcher rebuilds after a `git pull`, so it is better to start than the program that it built.
fs::path grader_to_start() {
  fs::path program = fs::canonical("/proc/self/exe");
  const fs::path launcher = workbook_folder() / "pmpp";
  return program == workbook_folder() / "build/bin/pmpp" && fs::exists(launcher) ? launcher : program;
}

void add_chapters(const fs::path& workbook, TextByPath& files) {
  if (!fs::is_directory(workbook / "chapters")) return;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(workbook / "chapters")) {
    const std::string path = entry.path().lexically_relative(workbook);
    if (entry.is_regular_file() && !contains(path, "/.") && !contains(path, "\n"))
      files.emplace(path, read_file(entry));
  }
}

/// The lessons link to these.
void add_manual(TextByPath& files) {
  for (const fs::path folder : {"docs", "docs/findings"}) {
    if (!fs::is_directory(workbook_folder() / folder)) continue;
    for (const fs::directory_entry& entry : fs::directory_iterator(workbook_folder() / folder)) {
      if (entry.path().extension() == ".md" && entry.is_regular_file())
        files.emplace(folder / entry.path().filename(), read_file(entry));
    }
  }
}

TextByPath files_of_a_workspace(const Catalog& catalog) {
  TextByPath files = {{"pmpp", fmt::format(SCRIPT, shell_word(grader_to_start()))},
                      {".clangd", read_file(library_folder() / "editor/clangd.yaml")},
                      {".pmpp/.gitignore", "/editor/\n/lock\n"}};
  add_chapters(workbook_folder(), files);
  add_manual(files);
  for (const fs::path& course : private_folders()) add_chapters(course, files);
  for (const NamedExercise& exercise : catalog.all()) {
    files[exercise.starter()] = pristine_starter(exercise);
    if (exercise.is_private() && fs::exists(exercise.task()))
      files[exercise.task().lexically_relative(exercise.workbook)] = read_file(exercise.task());
  }
  return files;
}

void require_outside(const fs::path& folder, const fs::path& workbook) {
  const fs::path within = folder.lexically_relative(fs::weakly_canonical(workbook));
  if (*within.begin() == "..") return;
  throw SetupError(fmt::format("{} lies within {}, which holds solutions. Choose a folder outside it, such as ~/cuda",
                               folder.string(), workbook.string()));
}

void remember_private_folders(const Workspace& workspace) {
  std::string list;
  for (const fs::path& course : private_folders()) list += (list.empty() ? "" : ":") + course.string();
  if (!list.empty()) write_durably(workspace.state() / "exercises", list + "\n");
}

}  // namespace

fs::path folder_to_update() {
  const std::optional<Workspace> present = find_workspace();
  if (present && fs::exists(present->manifest())) return present->root;
  throw SetupError(fmt::format("say where the workspace should be, as in: {} init ~/cuda", program_name()));
}

InitReport init_workspace(Catalog catalog, const fs::path& folder, const std::string& path_name) {
  if (folder.empty()) throw SetupError("the folder's name is empty");
  const fs::path root = fs::weakly_canonical(fs::absolute(folder));
  const Workspace workspace{root.has_filename() ? root : root.parent_path()};
  require_outside(workspace.root, workbook_folder());
  for (const fs::path& course : private_folders()) require_outside(workspace.root, course);
  std::string ignored_problem;
  const ReadingPath reading = path_name.empty() ? path_of(workspace, ignored_problem) : path_named(path_name);
  const std::size_t path_length = follow_path(catalog, reading);
  TextByPath files = files_of_a_workspace(catalog);
  files["README.md"] = workspace_readme(reading.name, std::span(catalog.all()).first(path_length));

  const Descriptor lock = lock_folder(workspace.state());
  InitReport report{workspace, !fs::exists(workspace.manifest()), catalog.all().front().chapter};
  TextByPath digests = read_manifest(workspace);
  for (const auto& [path, text] : files) {
    const fs::path file = workspace.root / path;
    const fs::file_status status = fs::symlink_status(file);
    const std::string wanted = digest_of(text);
    const std::string present = fs::is_regular_file(status) ? digest_of(read_file(file)) : "not a file";
    const std::string written = digests.contains(path) ? digests[path] : "";
    if (fs::exists(status) && present != wanted && present != written) {
      if (written != wanted) report.kept.push_back(path);
      continue;
    }
    digests[path] = wanted;
    if (present == wanted) continue;
    write_durably(file, text);
    (fs::exists(status) ? report.updated : report.added).push_back(path);
  }
  report.has_script = digests.contains("pmpp") && fs::is_regular_file(workspace.root / "pmpp");
  std::error_code ignored;
  if (report.has_script) fs::permissions(workspace.root / "pmpp", fs::perms{0111}, fs::perm_options::add, ignored);
  remember_private_folders(workspace);
  if (!path_name.empty()) choose_path(workspace, reading);
  write_manifest(workspace, digests);
  set_up_editor(workspace);
  return report;
}

}  // namespace pmpp
