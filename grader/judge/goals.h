/// @file
/// Measures an exercise's goals from the emulator's counters.
#pragma once

#include "judge/devices/backend.h"

namespace pmpp {

/// As reports and rubrics spell it.
std::string_view name_of(Measure measure);

/// `outcomes` are the emulator's. A goal whose case is not among them, or did not pass, is unknown; but a case that
/// was too slow to finish misses its goals, or else the exercise's first.
std::vector<GoalResult> judge_goals(const std::vector<Goal>& goals, const std::vector<Outcome>& outcomes);

}  // namespace pmpp
