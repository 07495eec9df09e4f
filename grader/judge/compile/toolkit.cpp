#include "judge/compile/toolkit.h"

#include <fmt/core.h>
#include <sys/utsname.h>

#include <cstdlib>

#include "judge/system/errors.h"
#include "judge/system/process.h"
#include "judge/system/text.h"

namespace pmpp {
namespace {

constexpr const char* HOW_TO_INSTALL =
    "Install the CUDA Toolkit, version 12 or later, and put its bin folder on PATH. No GPU or driver is needed.\n"
    "Without root: conda create -n pmpp -c conda-forge cuda-nvcc cuda-cudart-dev cuda-cccl";

fs::path find_nvcc() {
  if (const fs::path chosen = environment("PMPP_NVCC"); !chosen.empty()) {
    if (fs::is_regular_file(chosen)) return chosen;
    throw SetupError(
        fmt::format("there is no nvcc at {}, which PMPP_NVCC names.\n{}", chosen.string(), HOW_TO_INSTALL));
  }
  if (fs::path on_path = find_program("nvcc"); !on_path.empty()) return on_path;
  for (const fs::path root :
       {environment("CUDA_HOME"), environment("CUDA_PATH"), std::string("/usr/local/cuda"), std::string("/opt/cuda")}) {
    if (!root.empty() && fs::is_regular_file(root / "bin/nvcc")) return root / "bin/nvcc";
  }
  throw SetupError(fmt::format("cannot find nvcc, the CUDA compiler.\n{}", HOW_TO_INSTALL));
}

fs::path conda_tool(const Toolkit& found, const std::string& name) {
  utsname system{};
  uname(&system);
  return found.root() / "bin" / fmt::format("{}-conda-linux-gnu-{}", system.machine, name);
}

Toolkit find_toolkit() {
  Toolkit found{.nvcc = fs::canonical(find_nvcc())};
  const std::string release = between(run_command({{found.nvcc, "--version"}}).output, "release ", ",");
  char* dot = nullptr;
  found.major = static_cast<int>(std::strtol(release.c_str(), &dot, 10));
  if (found.major < 12 || *dot != '.') {
    throw SetupError(fmt::format("{} is {}.\n{}", found.nvcc.string(),
                                 release.empty() ? "not a working nvcc" : "CUDA " + release + ", which is too old",
                                 HOW_TO_INSTALL));
  }
  found.minor = static_cast<int>(std::strtol(dot + 1, nullptr, 10));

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

fs::path Toolkit::tool(const std::string& name) const {
  return fs::exists(conda_tool(*this, name)) ? conda_tool(*this, name) : find_program(name);
}

const Toolkit& toolkit() {
  static const Toolkit found = find_toolkit();
  return found;
}

}  // namespace pmpp
