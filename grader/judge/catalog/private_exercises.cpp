#include "judge/catalog/private_exercises.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/storage.h"
#include "base/text.h"
#include "judge/compile/recipe.h"
#include "judge/compile/toolkit.h"

namespace pmpp {
namespace {

constexpr Seconds MODULE_COMPILE_LIMIT(300);
constexpr std::size_t MAX_COMPILER_BYTES = 4000;

/// Texts, by their paths from the instructor's folder.
using ModuleSources = std::map<std::string, std::string>;

ModuleSources headers_of(const fs::path& folder) {
  ModuleSources headers = {{"include/pmpp/exercise.h", read_file(library_folder() / "include/pmpp/exercise.h")}};
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder / "exercises")) {
    const fs::path extension = entry.path().extension();
    if ((extension == ".h" || extension == ".hpp") && entry.is_regular_file())
      headers[entry.path().lexically_relative(folder)] = read_source(entry).text;
  }
  return headers;
}

/// The compiler sees copies of these sources and no others, so nothing that the cache's key leaves out can matter.
std::string compile_module(const ModuleSources& sources, const std::string& definition, const fs::path& folder) {
  const TemporaryFolder scratch;
  for (const auto& [path, text] : sources) write_durably(scratch.path() / path, text);
  Command command{.arguments = {toolkit().host_compiler, "-std=c++20", "-O2", "-fPIC", "-shared", "-Iinclude",
                                "-fmax-errors=3", definition, "-o", "module.so"},
                  .folder = scratch.path()};
  // Such a compiler's C++ library may be newer than the one that this program has loaded.
  if (toolkit().own_host_compiler) command.arguments.emplace_back("-static-libstdc++");
  const Finished compiled = run_command(command, MODULE_COMPILE_LIMIT);
  if (compiled.status == 0) return read_file(scratch.path() / "module.so");
  throw SetupError(fmt::format("{} does not compile:\n{}", (folder / definition).string(),
                               compiled.timed_out ? fmt::format("it took more than {} s", MODULE_COMPILE_LIMIT.count())
                                                  : trim(compiled.output.substr(0, MAX_COMPILER_BYTES))));
}

std::string module_name(const ModuleSources& sources) {
  std::string key =
      fmt::format("{} {} {}\n", PMPP_VERSION, toolkit().host_compiler.string(), fs::file_size(toolkit().host_compiler));
  for (const auto& [path, text] : sources) key += fmt::format("{} {}\n{}", path, text.size(), text);
  return digest_of(key) + ".so";
}

void add_private_exercise(Catalog& catalog, const fs::path& folder, const std::string& name, ModuleSources sources,
                          const OnCompile& on_compile) {
  const std::string definition = "exercises/" + name + ".cpp";
  sources[definition] = read_source(folder / definition).text;
  const fs::path cached = cache_folder().empty() ? fs::path() : cache_folder() / "exercises" / module_name(sources);
  try {
    if (fs::exists(cached)) return catalog.add(name, cached, folder);
  } catch (const std::runtime_error&) {
    std::error_code ignored;
    fs::remove(cached, ignored);
  }
  if (on_compile) on_compile(name);
  const std::string module = compile_module(sources, definition, folder);
  const TemporaryFolder scratch;
  write_file(scratch.path() / "module.so", module);
  try {
    catalog.add(name, scratch.path() / "module.so", folder);
  } catch (const std::runtime_error& problem) {
    throw SetupError(fmt::format("{}: {}", (folder / definition).string(), problem.what()));
  }
  try {
    if (!cached.empty()) write_durably(cached, module);
  } catch (const SetupError&) {
    return;
  }
}

bool is_plain_name(const std::string& name, std::string_view marks) {
  return !name.empty() && std::ranges::all_of(name, [&](char c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || marks.find(c) != std::string::npos;
  });
}

}  // namespace

std::vector<fs::path> private_folders() {
  std::vector<fs::path> folders;
  for (const std::string& named : split(environment("PMPP_EXERCISES"), ':')) {
    if (named.empty()) continue;
    if (!fs::is_directory(fs::path(named) / "exercises"))
      throw SetupError(fmt::format("PMPP_EXERCISES names {0}, but there is no folder {0}/exercises", named));
    if (std::ranges::count(folders, fs::canonical(named)) == 0) folders.push_back(fs::canonical(named));
  }
  return folders;
}

void add_private_exercises(Catalog& catalog, const fs::path& folder, const OnCompile& on_compile) {
  const ModuleSources headers = headers_of(folder);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / "exercises")) {
    const std::string name = entry.path().stem();
    if (entry.path().extension() != ".cpp" || name.starts_with('.')) continue;
    const auto require = [&](bool holds, const char* rule) {
      if (!holds) throw SetupError(fmt::format("{}: {}", entry.path().string(), rule));
    };
    require(is_plain_name(name, "_"), "an exercise's name may hold only small letters, digits and _");
    const NamedExercise* namesake = catalog.find(name);
    require(namesake == nullptr || !namesake->is_private(), "another private exercise has this name. Rename the file");
    add_private_exercise(catalog, folder, name, headers, on_compile);
    const NamedExercise& added = *catalog.find(name);
    require(is_plain_name(added.chapter, "_-"), "its chapter must be a name of small letters, digits, _ and -");
    require(!added.parameters.empty(), "it must give the parameters of solve");
  }
}

}  // namespace pmpp
