/// @file
/// Runs any CUDA program that has a `main` on the emulator, with every check.
#pragma once

#include "inspect/inspector.h"
#include "judge/compile/recipe.h"
#include "judge/result.h"
#include "timing/gpus.h"

namespace pmpp {

struct RunOptions {
  std::vector<fs::path> files;  ///< its sources, or one program that `pmpp nvcc` has built
  std::vector<fs::path> include_folders{};
  std::vector<std::string> definitions{};
  std::vector<NvccOption> compiler_options{};
  std::vector<std::string> arguments{};
  std::optional<Seconds> timeout{};
  /// The one whose times the program sees.
  std::string gpu = timing::USUAL_GPU;
  bool for_hopper = false;  ///< as in a Recipe
  unsigned devices = 2;
  /// Called once the program is built, before it starts.
  std::function<void()> on_start{};
  /// Hears how far a long run has come, and "" before the program can print again.
  std::function<void(const std::string&)> progress{};
  /// Follows it step by step, in a build that is not optimised.
  inspect::Inspector* inspector = nullptr;
  /// Where its standard output goes.
  int output = 1;
};

/// The program has this process's input, output and folder. Throws only SetupError, and Interrupted before the program
/// starts.
RunResult run_program(const RunOptions& options);

}  // namespace pmpp
