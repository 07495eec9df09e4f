#include "judge/compile/toolkit.h"

#include <fmt/format.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cstdlib>

#include "base/errors.h"
#include "base/process.h"
#include "base/text.h"

namespace pmpp {
namespace {

constexpr const char* HOW_TO_INSTALL =
    "Install the CUDA Toolkit, version 12 or later, and put its bin folder on PATH. No GPU or driver is needed.\n"
    "Without root: conda create -n pmpp -c conda-forge cuda-nvcc cuda-cudart-dev cuda-cccl";

/// In the order in which grader/setup.sh looks. The last is where that installs one.
std::vector<fs::path> places_of_nvcc() {
  if (const fs::path chosen = environment("PMPP_NVCC"); !chosen.empty()) {
    if (fs::is_regular_file(chosen)) return {chosen};
    throw SetupError(
        fmt::format("there is no nvcc at {}, which PMPP_NVCC names.\n{}", chosen.string(), HOW_TO_INSTALL));
  }
  const std::string data =
      environment("XDG_DATA_HOME").empty() ? environment("HOME") + "/.local/share" : environment("XDG_DATA_HOME");
  std::vector<fs::path> places;
  for (const fs::path folder : split(environment("PATH"), ':')) {
    // That of `pmpp nvcc --print-path` would lead back here.
    if (folder.is_absolute() && access((folder / "../forwarding.h").c_str(), F_OK) != 0)
      places.push_back(folder / "nvcc");
  }
  for (const std::string& root : {environment("CUDA_HOME"), environment("CUDA_PATH"), std::string("/usr/local/cuda"),
                                  std::string("/opt/cuda"), data + "/pmpp/toolchain"}) {
    places.emplace_back(root + "/bin/nvcc");
  }
  std::erase_if(places, [](const fs::path& place) { return access(place.c_str(), X_OK) != 0; });
  return places;
}

Toolkit find_nvcc() {
  std::string problem = "cannot find nvcc, the CUDA compiler";
  for (const fs::path& place : places_of_nvcc()) {
    const std::string release = between(run_command({{place, "--version"}}).output, "release ", ",");
    char* dot = nullptr;
    const auto major = static_cast<int>(std::strtol(release.c_str(), &dot, 10));
    if (major >= 12 && *dot == '.')
      return {
          .nvcc = fs::canonical(place), .major = major, .minor = static_cast<int>(std::strtol(dot + 1, nullptr, 10))};
    problem = fmt::format("{} is {}", place.string(),
                          release.empty() ? "not a working nvcc" : "CUDA " + release + ", which is too old");
  }
  throw SetupError(fmt::format("{}.\n{}", problem, HOW_TO_INSTALL));
}

fs::path conda_tool(const Toolkit& found, const std::string& name) {
  utsname system{};
  uname(&system);
  return found.root() / "bin" / fmt::format("{}-conda-linux-gnu-{}", system.machine, name);
}

Toolkit find_toolkit() {
  Toolkit found = find_nvcc();
  const fs::path here =
      between(run_command({{found.nvcc, "--dryrun", "-E", "-x", "cu", "/dev/null"}}).output, "#$ _HERE_=", "\n");
  found.folder = (fs::is_directory(here) ? fs::canonical(here) : found.nvcc.parent_path()).parent_path();
  // Unless its environment is active, conda's nvcc would take the system's compiler, which may be too new for it.
  found.own_host_compiler = fs::exists(conda_tool(found, "g++"));
  const std::string chosen = environment("NVCC_CCBIN");
  found.host_compiler =
      found.own_host_compiler ? conda_tool(found, "g++") : find_program(chosen.empty() ? "g++" : chosen);
  if (found.host_compiler.empty())
    throw SetupError("cannot find g++, which nvcc needs for host code. Install it: sudo apt install g++");
  return found;
}

}  // namespace

fs::path Toolkit::ptxas() const {
  // Debian keeps it beside the script that starts its nvcc, outside the root.
  const fs::path own = root() / "bin/ptxas";
  return fs::exists(own) ? own : nvcc.parent_path() / "ptxas";
}

fs::path Toolkit::library(const std::string& name) const {
  for (const char* place : {"lib64", "lib", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu"}) {
    if (fs::exists(root() / place / name)) return root() / place / name;
  }
  return {};
}

bool Toolkit::owns(const std::string& path) const {
  return path.starts_with(root().string() + "/") || path.starts_with("/usr/");
}

fs::path Toolkit::tool(const std::string& name) const {
  return fs::exists(conda_tool(*this, name)) ? conda_tool(*this, name) : find_program(name);
}

const Toolkit& toolkit() {
  static const Toolkit found = find_toolkit();
  return found;
}

}  // namespace pmpp
