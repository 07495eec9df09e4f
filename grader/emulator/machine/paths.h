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

/// Of two warps' turns, the one that says more for their block's progress.
inline Turn further(Turn a, Turn b) {
  if (a == Turn::Worked || b == Turn::Worked) return Turn::Worked;
  return a == Turn::Spun || b == Turn::Spun ? Turn::Spun : Turn::Idle;
}

/// Whether a path in the first state is more to blame for a launch that does not end than one in the second: one that
/// runs before one that has stepped aside, and that before those that wait for it.
inline bool is_more_to_blame(Path::State a, Path::State b) {
  for (const Path::State state : {Path::State::Ready, Path::State::Yielded, Path::State::AtBarrier}) {
    if (a == state || b == state) return b != state;
  }
  return false;
}

/// Runs a warp until it exits, waits, spins or has had a fair share of instructions.
Turn run_warp(Warp& warp);

/// The same for all the warps of a block, a step at a time. Those that are furthest behind go first, and together.
Turn run_in_lockstep(Block& block);

}  // namespace pmpp::emulator
