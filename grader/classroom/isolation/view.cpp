#include "classroom/isolation/view.h"

#include <fmt/format.h>

#include <algorithm>

#include "judge/compile/toolkit.h"
#include "judge/installation.h"
#include "judge/system/errors.h"
#include "judge/system/text.h"

namespace pmpp::classroom {
namespace {

/// A prefix is never shown whole: the workbook's solutions may be installed in its `share`.
constexpr const char* PARTS_OF_A_PREFIX[] = {"bin",
                                             "lib",
                                             "lib64",
                                             "libexec",
                                             "include",
                                             "nvvm",
                                             "targets",
                                             "x86_64-conda-linux-gnu",
                                             "aarch64-conda-linux-gnu"};

bool lies_within(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

std::vector<fs::path> find_system_paths() {
  std::vector<fs::path> paths;
  const auto add = [&](const fs::path& path) {
    std::error_code unreadable;
    const auto covers = [&](const fs::path& known) { return lies_within(path, known); };
    if (fs::exists(path, unreadable) && std::ranges::none_of(paths, covers)) paths.push_back(path);
  };
  const fs::path& compiler = toolkit().host_compiler;
  for (const fs::path& prefix :
       {fs::path("/usr"), fs::path("/"), toolkit().root(), fs::canonical(compiler).parent_path().parent_path()}) {
    for (const char* part : PARTS_OF_A_PREFIX) add(prefix / part);
  }
  for (const fs::path& path : {compiler, fs::path("/etc/ld.so.cache"), fs::path("/etc/alternatives")}) add(path);
  // Its folders stay hidden, since they hold the exercises, which know the answers.
  for (const fs::directory_entry& entry : fs::directory_iterator(library_folder())) {
    if (entry.is_regular_file()) add(entry.path());
  }
  for (const std::string& path : split(environment("PMPP_SANDBOX_PATHS"), ':')) {
    if (!path.empty()) add(fs::absolute(path));
  }
  return paths;
}

}  // namespace

const std::vector<fs::path>& system_paths() {
  static const std::vector<fs::path> paths = find_system_paths();
  return paths;
}

std::string visible_programs() {
  std::string folders = toolkit().nvcc.parent_path();
  for (const fs::path& path : system_paths()) {
    if (path.filename() == "bin") folders += ":" + path.string();
  }
  return folders;
}

std::vector<fs::path> device_paths(bool with_gpu) {
  std::vector<fs::path> paths = {"/dev/null", "/dev/urandom"};
  if (!with_gpu) return paths;
  for (const fs::directory_entry& entry : fs::directory_iterator("/dev")) {
    const std::string name = entry.path().filename();
    if (name.starts_with("nvidia") || name == "dxg") paths.push_back(entry.path());
  }
  return paths;
}

void require_hidden(const fs::path& path, const std::string& what) {
  const fs::path real = fs::weakly_canonical(fs::absolute(path));
  for (const fs::path& visible : system_paths()) {
    if (lies_within(real, fs::canonical(visible))) {
      throw SetupError(fmt::format("submissions could read {}, since {} lies within {}. Move it elsewhere.", what,
                                   path.string(), visible.string()));
    }
  }
}

}  // namespace pmpp::classroom
