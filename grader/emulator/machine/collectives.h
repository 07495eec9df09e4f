/// @file
/// Instructions that the lanes named in a mask run together: `__syncwarp`, shuffles, votes and their like.
/// The mask is the instruction's last source.
#pragma once

#include "emulator/machine/state.h"

namespace pmpp::emulator {

/// Runs a collective for each group among `present` that has all its live lanes there, and gives the lanes that ran.
LaneMask run_collective(Warp& warp, const Instruction& instruction, LaneMask present);

/// Runs a collective whose lanes wait at different copies of it, as in the two arms of a branch. False if none can.
bool run_scattered_collective(Warp& warp);

}  // namespace pmpp::emulator
