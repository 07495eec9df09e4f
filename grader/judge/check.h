/// @file
/// Grades one file: compile, run, compare.
#pragma once

#include "judge/catalog/catalog.h"
#include "judge/compile/recipe.h"
#include "judge/result.h"

namespace pmpp {

enum class DeviceChoice : std::uint8_t {
  Auto,      ///< the emulator, and a GPU if there is one
  Emulator,  ///< the emulator alone
  Gpu,       ///< both; it is a SetupError if there is no GPU
};

struct CheckOptions {
  DeviceChoice device = DeviceChoice::Auto;
  std::uint64_t seed = 0;
  std::string only_case{};  ///< one of the exercise's, or any sizes within its limits
  /// For each call of `solve`, in place of the limits on host code.
  std::optional<Seconds> timeout{};
  /// How many cases the emulator runs side by side.
  int jobs = 1;
  /// Whether `#include` finds files beside the submission.
  bool sees_own_folder = true;
  Confine confine{};
  /// Hears what is being done, in a few words. It may be called from any thread, but from one at a time.
  std::function<void(const std::string&)> progress{};
  bool shows_output = false;
  /// As in a Recipe. A GPU of this machine that takes part decides, unless this is set.
  std::optional<bool> for_hopper{};
};

/// Whatever the submission does, this returns a Result. It throws only SetupError and Interrupted.
Result check(const SourceFile& submission, const NamedExercise& exercise, const CheckOptions& options);

/// Short enough to type, and to survive any reader of JSON.
std::uint64_t random_seed();

}  // namespace pmpp
