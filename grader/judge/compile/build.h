/// @file
/// Turns the user's files into a binary, for the emulator or for a GPU.
#pragma once

#include <memory>

#include "judge/compile/recipe.h"
#include "protocol/finding.h"
#include "timing/usage.h"

namespace pmpp {

/// What the compiler said of a binary.
struct BuildNotes {
  std::map<std::string, int> registers;  ///< for each kernel's mangled name
  /// For each that has any, the bytes that its code spills and those that it loads again.
  std::map<std::string, std::array<int, 2>> spills;
  std::map<std::string, int> frames;  ///< for each function's mangled name, in bytes
  /// The text of each of the user's own headers, by the path that the compiler used.
  std::map<std::string, std::string> headers;
  bool warns_of_unset_variable = false;
  bool needs_hopper = false;  ///< it was not asked for, but the files can do with nothing earlier

  std::map<std::string, timing::KernelResources> resources() const;
};

/// What has nvcc embed the PTX that the emulator runs, where the stand-in can read it.
std::vector<std::string> emulator_target(bool for_hopper);

struct Build {
  Recipe recipe;
  TemporaryFolder folder{};
  BuildNotes notes{};
  /// A compile error, or something that the emulator cannot run. If there is one, there is no binary.
  std::optional<Finding> failure{};

  /// A shared object for a submission, and otherwise an executable.
  fs::path binary() const { return recipe.program.empty() ? folder.path() / "pmpp_binary" : recipe.program; }
  /// Runs one of the compiler's tools in the folder.
  Finished run(std::vector<std::string> arguments) const;
  /// nvcc, with the options that every call of it needs.
  static std::vector<std::string> nvcc();
};

/// Takes the binary from the cache if it can. Throws SetupError if the compiler is missing or broken.
std::unique_ptr<Build> build(Recipe recipe);
/// Takes what `pmpp nvcc` has built. Throws SetupError if it is any other program.
std::unique_ptr<Build> adopt_program(const fs::path& program);
/// Gives a submission's build for the emulator the registers and spills of another compute capability, such as 90.
/// False if the code cannot run on that, or the toolkit does not know it.
bool assemble_for(Build& build, int capability);
/// Builds kernels of the grader's own, with no host code: the binary is one that NVIDIA's driver loads.
std::unique_ptr<Build> build_kernels(const fs::path& source, const std::string& architecture);

}  // namespace pmpp
