/// @file
/// Conclusions that need more than one call of `solve`.
#pragma once

#include "judge/trial.h"

namespace pmpp {

/// Unoptimised code runs up to about this many times the instructions.
inline constexpr std::uint64_t PATIENCE_WITHOUT_OPTIMISER = 16;

/// The optimiser can erase a bug along with the code around it. This runs the cases from an unoptimised build, and
/// gives the first outcome that names a faulty line, if any does.
std::optional<Outcome> look_without_optimiser(const BackendOptions& backend, const TrialOptions& trial,
                                              const std::vector<std::string>& names);

/// The optimiser can also make up a fault: it moves the test of `flag` in `if (rare && flag)` out of a loop, to where
/// every thread makes it. If a case has failed for nothing else, and an unoptimised build is clean, this runs
/// `names` again and gives those outcomes. They overlook moved code, as `backend` then does, and pass only if the
/// unoptimised build passes them too.
std::optional<std::vector<Outcome>> retry_without_moved_code(const Outcome& failed, BackendOptions& backend,
                                                             const TrialOptions& trial,
                                                             const std::vector<std::string>& names, int jobs);

/// Puts the cause before a finding that only says that an output is wrong, if one can be found. If not, it adds to that
/// finding where the wrong value came from.
void explain_wrong_output(Outcome& failed, const BackendOptions& backend, const TrialOptions& trial);

}  // namespace pmpp
