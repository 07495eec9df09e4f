/// @file
/// Follows undefined values through registers. Copying one is harmless; an address or a branch must not depend on one.
#pragma once

#include "emulator/machine/state.h"

namespace pmpp::emulator {

/// Which bits of one lane's value are undefined.
u64 undefined_bits(const Warp& warp, Reg reg, int lane);
void set_undefined_bits(Warp& warp, Reg reg, int lane, u64 bits, ByteState origin);

/// Copies one lane's value and what is known of its validity.
void copy_lane(Warp& warp, Reg to, Reg from, int lane);

/// The state that stands for a value becoming undefined at this instruction. One line has one for each cause.
ByteState make_origin(Warp& warp, const Instruction& instruction, int lane, Origin::Cause cause,
                      const Region* region = nullptr, u64 offset = 0, bool partly = false);

/// Where a register's undefined value came from. One that was never written is blamed on the instruction that uses it.
ByteState origin_of(Warp& warp, const Instruction& instruction, Reg reg, int lane);

/// Runs an instruction of which a source is undefined in one of these lanes.
void run_tainted(Warp& warp, const Instruction& instruction, LaneMask lanes);

/// Reports that a branch or an address depends on a register that is undefined in these lanes.
void report_undefined(Warp& warp, const Instruction& instruction, Reg reg, LaneMask lanes, Fault::Kind kind);

}  // namespace pmpp::emulator
