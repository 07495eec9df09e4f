/// @file
/// What one warp's access costs the memory system, as Nsight Compute counts it.
#pragma once

#include "emulator/machine/lanes.h"

namespace pmpp::emulator {

inline constexpr u32 SECTOR_BYTES = 32;
inline constexpr u32 BANKS = 32;
inline constexpr u32 BANK_BYTES = 4;

struct Traffic {
  u32 moved = 0;   ///< sectors or wavefronts
  u32 fewest = 0;  ///< that any layout of the same data would need
  u32 distinct_bytes = 0;
};

/// `offsets` are in bytes from an address that is a multiple of 128, and each lane touches `size` bytes.
Traffic global_traffic(const Lanes<u32>& offsets, LaneMask lanes, u32 size);
Traffic shared_traffic(const Lanes<u32>& offsets, LaneMask lanes, u32 size, bool is_load);

}  // namespace pmpp::emulator
