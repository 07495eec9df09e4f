/// @file
/// Sets up the registers and memory of a block.
#pragma once

#include "emulator/machine/state.h"

namespace pmpp::emulator {

/// The shared array in which cooperative groups of several warps keep their barriers. It lies in the part of shared
/// memory that every block has reserved, and counts as written, since each warp clears only its own bit.
inline constexpr std::string_view GROUP_SCRATCH = "cooperative_groups::scratch";

/// A seat for one resident block, with all that is the same for every block of the launch.
std::unique_ptr<Block> make_seat(Launch& launch, u32 seat);

/// Starts a block of the grid in a seat that is free.
void start_block(Block& block, u32 index);

/// A hash of all that decides what the block does next, given the same memory.
u64 fingerprint(const Block& block);

bool differs_between_blocks(Special special);

}  // namespace pmpp::emulator
