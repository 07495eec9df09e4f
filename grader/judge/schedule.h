/// @file
/// Runs a list of cases on one device.
#pragma once

#include "judge/trial.h"

namespace pmpp {

/// Hears how many cases have finished. It may be called from any thread, but from one at a time.
using CasesDone = std::function<void(std::size_t)>;

/// The required cases share a process, and each other has its own; up to `jobs` run side by side. Both functions give
/// the outcomes in the order of `names`, up to the first that fails or is unsupported, whichever thread was faster.
std::vector<Outcome> emulate_cases(const BackendOptions& backend, const TrialOptions& trial,
                                   const std::vector<std::string>& names, int jobs = 1, const CasesDone& done = {});

/// All share a process. After one that is not run, the larger ones are not tried.
std::vector<Outcome> run_cases_on_gpu(const BackendOptions& backend, const TrialOptions& trial,
                                      const std::vector<std::string>& names, const CasesDone& done = {});

}  // namespace pmpp
