/// @file
/// Calls to device functions.
#pragma once

#include "emulator/machine/state.h"

namespace pmpp::emulator {

/// Moves a path into the function that `call` names in the path's first lane.
void enter_routine(Warp& warp, Path& path, const Instruction& call);

/// Moves a path back to the instruction after its call.
void leave_routine(Warp& warp, Path& path);

/// What each thread of a launch needs in Warp::stack.
u64 stack_bytes(const Launch& launch);

/// Where one lane's bytes start in Warp::stack.
inline u64 stack_offset(const Warp& warp, int lane) { return warp.stack.size / WARP_SIZE * lane; }

/// Gives these lanes a frame in which nothing is written yet.
void open_frame(Warp& warp, LaneMask lanes, const CallChain& chain);

}  // namespace pmpp::emulator
