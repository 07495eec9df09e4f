/// @file
/// Instructions that the lanes named in a mask run together: `__syncwarp`, shuffles, votes and their like.
/// The mask is the instruction's last source.
#pragma once

#include "emulator/machine/state.h"

namespace pmpp::emulator {

/// Runs a collective for each group among `present` that has all its live lanes there, and gives the lanes that ran.
LaneMask run_collective(Warp& warp, const Instruction& instruction, LaneMask present);

/// For an instruction whose lanes read and write for each other, and so meet before it as well as after.
inline void meet(const Warp& warp, LaneMask lanes) {
  for (Observer* observer : warp.launch.machine.observers) observer->on_warp_sync(warp, lanes);
}

/// Runs a collective whose lanes wait at different copies of it, as in the two arms of a branch. False if none can.
bool run_scattered_collective(Warp& warp);

}  // namespace pmpp::emulator
