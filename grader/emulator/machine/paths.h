/// @file
/// Runs one warp: its lanes part at branches, and run together again wherever they meet.
#pragma once

#include "emulator/machine/state.h"

namespace pmpp::emulator {

enum class Turn : u8 {
  Idle,    ///< every lane has exited or waits at a barrier, as before
  Spun,    ///< it stopped in a loop that waits for memory to change
  Worked,  ///< it got further
};

/// Runs a warp until it exits, waits, spins or has had a fair share of instructions.
Turn run_warp(Warp& warp);

}  // namespace pmpp::emulator
