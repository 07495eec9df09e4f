/// @file
/// Says why a wait for an `mbarrier`, a cluster or a warpgroup can never end.
#pragma once

#include "emulator/machine/state.h"
#include "protocol/finding.h"

namespace pmpp::emulator {

/// For a block in which nothing changes any more. Nothing if no thread of its cluster is in such a wait.
std::optional<Finding> describe_stuck_wait(const Block& block);

}  // namespace pmpp::emulator
