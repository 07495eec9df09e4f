/// @file
/// Runs a launch, on the calling thread and always in the same order.
#pragma once

#include <optional>

#include "emulator/machine/state.h"

namespace pmpp::emulator {

/// Blocks start in ascending order, and each runs to its end unless it waits for another. No more are resident than
/// occupancy allows. Returns what stopped the launch early, if anything did.
std::optional<Fault::Kind> run_launch(Launch& launch);

}  // namespace pmpp::emulator
