#include "classroom/isolation/isolation.h"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "classroom/isolation/confine/policy.h"
#include "classroom/isolation/view.h"
#include "judge/compile/toolkit.h"
#include "judge/installation.h"
#include "judge/system/errors.h"
#include "judge/system/text.h"

namespace pmpp::classroom {
namespace {

using confine::Role;
using Words = std::vector<std::string>;

/// Strongest first.
constexpr Isolation ISOLATIONS[] = {
    {.name = "bubblewrap", .description = "bubblewrap and a seccomp filter", .bubblewrap = true, .seccomp = true},
    {.name = "bubblewrap-root",
     .description = "bubblewrap and a seccomp filter, with no user namespace",
     .bubblewrap = true,
     .seccomp = true,
     .passes_folders = true},
    {.name = "landlock-nobody",
     .description = "Landlock and a seccomp filter, as the user nobody",
     .landlock = true,
     .seccomp = true,
     .as_nobody = true},
    {.name = "landlock", .description = "Landlock and a seccomp filter", .landlock = true, .seccomp = true},
    {.name = "landlock-root",
     .description = "Landlock and a seccomp filter, as root",
     .landlock = true,
     .seccomp = true,
     .passes_folders = true},
    {.name = "seccomp-nobody",
     .description = "none for files: only a seccomp filter, as the user nobody",
     .seccomp = true,
     .as_nobody = true},
    {.name = "seccomp", .description = "none for files: only a seccomp filter", .seccomp = true},
    {.name = "nobody", .description = "none: only the user nobody", .as_nobody = true},
    {.name = "none", .description = "none", .passes_folders = true},
};

constexpr Caps TOOL_CAPS{.disk_bytes = std::uint64_t{1} << 30};
/// The largest cases pass through the runner's memory on their way to a GPU.
constexpr std::uint64_t GPU_MEMORY_FACTOR = 4;

struct Sandbox {
  Role role;
  fs::path scratch;
  std::vector<fs::path> readable;
  Caps caps;
};

void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

Words bubblewrap_words(const Isolation& isolation, const Sandbox& box) {
  Words words = {find_program("bwrap"), "--as-pid-1", "--cap-drop", "ALL"};
  append(words, {"--unshare-ipc", "--unshare-pid", "--unshare-net", "--unshare-uts", "--unshare-cgroup-try"});
  // In a user namespace, root has no rights over other users' folders, and so cannot mount what lies in one.
  if (!isolation.passes_folders) words.emplace_back("--unshare-user-try");
  for (const fs::path& path : box.readable) append(words, {"--ro-bind", path, path});
  for (const fs::path& path : device_paths(box.role == Role::GpuRunner)) append(words, {"--dev-bind", path, path});
  append(words, {"--bind", box.scratch, box.scratch, "--proc", "/proc", "--remount-ro", "/"});
  return words;
}

Words confine_words(const Isolation& isolation, const Sandbox& box) {
  Words words = {library_folder() / "pmpp-confine", "role", std::to_string(static_cast<int>(box.role))};
  append(words, {"scratch", box.scratch, "memory", std::to_string(box.caps.memory_bytes)});
  append(words, {"disk", std::to_string(box.caps.disk_bytes), "threads", std::to_string(box.caps.threads)});
  if (isolation.seccomp) append(words, {"use", "seccomp"});
  if (isolation.as_nobody) append(words, {"use", "nobody"});
  // Within bubblewrap, the folders above each mount are new ones that anyone may enter.
  if (isolation.passes_folders && !isolation.bubblewrap) append(words, {"use", "passage"});
  if (isolation.landlock) {
    append(words, {"use", "landlock"});
    for (const fs::path& path : box.readable) append(words, {"read", path});
    for (const fs::path& path : device_paths(box.role == Role::GpuRunner)) append(words, {"device", path});
  }
  words.emplace_back("--");
  return words;
}

/// The instructor's variables may hold tokens. They are emptied here, and pmpp-confine drops the empty ones.
void clear_variables(Command& command, const fs::path& scratch) {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name = split(*entry, '=').at(0);
    if (name != "CUDA_VISIBLE_DEVICES" && name != "LD_LIBRARY_PATH") command.variables.emplace(name, "");
  }
  command.variables["PATH"] = visible_programs();
  command.variables["TMPDIR"] = command.variables["HOME"] = scratch;
  command.variables["CCACHE_DISABLE"] = command.variables["CUDA_CACHE_DISABLE"] = "1";
}

Sandbox sandbox_for(const Command& command, const Caps& caps) {
  if (!is_runner(command)) return {Role::Tool, command.folder, system_paths(), TOOL_CAPS};
  // The judge goes on using the build's folder, so the submission's own code may only read it.
  Sandbox box{Role::Runner, command.folder / "scratch", system_paths(), caps};
  fs::create_directory(box.scratch);
  box.readable.push_back(command.folder);
  if (command.arguments[1] == "emulator") return box;
  box.role = Role::GpuRunner;
  box.caps.memory_bytes *= GPU_MEMORY_FACTOR;
  // In a container the driver often lies outside the system's folders.
  for (const std::string& folder : split(environment("LD_LIBRARY_PATH"), ':')) {
    if (folder.starts_with('/') && fs::exists(folder + "/libcuda.so.1")) box.readable.emplace_back(folder);
  }
  if (fs::exists("/sys")) box.readable.emplace_back("/sys");
  return box;
}

/// Why this does not work here, or "".
std::string try_isolation(const Isolation& isolation, bool on_gpu) {
  if (isolation.bubblewrap && find_program("bwrap").empty()) return "bwrap is not installed";
  const TemporaryFolder folder;
  const Confine confine = confinement(isolation);
  // It is named by its whole path, as a submission is, since a folder above it may be closed to the sandbox's user.
  const fs::path source = folder.path() / "empty.cpp";
  write_file(source, "");
  // With no channel to the judge, a runner that starts ends at once, with code 1 and not a word.
  std::vector<std::pair<Words, int>> trials = {{{toolkit().nvcc, "--version"}, 0},
                                               {{toolkit().host_compiler, "-E", source}, 0},
                                               {{library_folder() / "pmpp-runner", "emulator", "none"}, 1}};
  if (on_gpu) trials.push_back({{library_folder() / "pmpp-runner", "measure-gpu"}, 0});
  for (const auto& [arguments, code] : trials) {
    Command command{.arguments = arguments, .folder = folder.path()};
    confine(command);
    const Finished finished = run_command(command);
    if (finished.status != W_EXITCODE(code, 0) || is_sandbox_failure(finished.output))
      return finished.output.empty() ? "it cannot run " + arguments[0] : trim(finished.output);
  }
  return "";
}

}  // namespace

const Isolation& find_isolation(std::string_view wish, bool on_gpu) {
  std::string problems;
  for (const Isolation& isolation : ISOLATIONS) {
    const bool wished =
        wish == "optional" || (wish == "auto" ? isolation.hides_files() : isolation.name.starts_with(wish));
    const bool needs_root = isolation.as_nobody || (isolation.passes_folders && isolation.hides_files());
    if (!wished || (needs_root && geteuid() != 0)) continue;
    const std::string problem = try_isolation(isolation, on_gpu);
    if (problem.empty()) return isolation;
    problems += fmt::format("\n  {}: {}", isolation.name, problem);
  }
  throw SetupError("submissions cannot be isolated on this machine:" + problems +
                   "\nInstall bubblewrap, or use Linux 5.13 or later with Landlock. On a machine that holds nothing "
                   "private, --isolation optional goes ahead without.");
}

const Isolation& isolation_named(std::string_view name) {
  const auto* found = std::ranges::find(ISOLATIONS, name, &Isolation::name);
  if (found == std::end(ISOLATIONS)) throw SetupError(fmt::format("there is no isolation called {}", name));
  return *found;
}

Confine confinement(const Isolation& isolation, const fs::path& own_folder, const Caps& caps) {
  return [=](Command& command) {
    Sandbox box = sandbox_for(command, caps);
    if (!own_folder.empty() && box.role == Role::Tool) box.readable.push_back(own_folder);
    clear_variables(command, box.scratch);
    Words words = isolation.bubblewrap ? bubblewrap_words(isolation, box) : Words();
    append(words, confine_words(isolation, box));
    append(words, command.arguments);
    command.arguments = std::move(words);
    command.wrappers = isolation.bubblewrap ? 2 : 1;
    // A death signal, as from --die-with-parent, would leave nvcc's passes running, or half of a bwrap that is
    // starting.
    command.watches_lifeline = true;
  };
}

bool is_runner(const Command& command) { return command.arguments[0] == library_folder() / "pmpp-runner"; }

bool is_sandbox_failure(std::string_view output) {
  return output.starts_with(confine::FAILURE_PREFIX) || output.starts_with("bwrap: ");
}

}  // namespace pmpp::classroom
