/// @file
/// Runs one case of an exercise on a backend.
#pragma once

#include "judge/catalog/catalog.h"
#include "judge/devices/backend.h"

namespace pmpp {

struct TrialOptions {
  const NamedExercise& exercise;
  std::uint64_t seed = 0;
  int threads = 1;  ///< for making inputs and expected values
  /// A case whose arrays hold more is not run.
  std::uint64_t most_bytes = ~std::uint64_t{0};
};

/// A required case is called twice, with new values at the same addresses.
Outcome run_case(Backend& backend, const TrialOptions& options, const std::string& name);

}  // namespace pmpp
