/// @file
/// `mbarrier`: a barrier in shared memory, whose phase ends when all its arrivals, and all the bytes that they
/// announced, have come.
#pragma once

#include "emulator/machine/instructions/tables.h"

namespace pmpp::emulator {

/// Emits an arrival of `count` threads at the barrier that the statement's first operand names.
void emit_arrival(Decoder& d, Reg count);

/// The end of the present phase of the barrier at this place. The launch ends if none has been set up there.
Signal present_phase(const Warp& warp, int lane, const Instruction& instruction, const Region& region, u64 offset);

/// Counts the bytes that a bulk copy has delivered.
void deliver_bytes(const Instruction& copy, Region& region, u64 offset, u64 bytes);

}  // namespace pmpp::emulator
