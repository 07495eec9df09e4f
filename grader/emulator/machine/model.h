/// @file
/// The one device that is emulated: compute capability 8.0, with that generation's limits.
#pragma once

#include <algorithm>

#include "emulator/machine/lanes.h"

namespace pmpp::emulator::model {

inline constexpr int MULTIPROCESSORS = 16;
inline constexpr int THREADS_PER_BLOCK = 1024;
inline constexpr int BLOCK_DEPTH = 64;
inline constexpr int GRID_HEIGHT = 65535;
inline constexpr int WARPS_PER_MULTIPROCESSOR = 64;
inline constexpr int BLOCKS_PER_MULTIPROCESSOR = 32;
inline constexpr int REGISTERS_PER_MULTIPROCESSOR = 65536;
inline constexpr int SHARED_PER_MULTIPROCESSOR = 164 * 1024;
inline constexpr int SHARED_PER_BLOCK = 48 * 1024;
inline constexpr int SHARED_PER_BLOCK_OPT_IN = 163 * 1024;
inline constexpr int SHARED_RESERVED_PER_BLOCK = 1024;
inline constexpr int BARRIERS = 16;
inline constexpr u64 MEMORY_BYTES = u64{2} << 30;

constexpr u64 round_up(u64 value, u64 unit) { return (value + unit - 1) / unit * unit; }

/// How many warps fit one multiprocessor's registers, which are four banks handed out in units of 256.
constexpr int warps_by_registers(int registers) {
  const u64 per_warp = round_up(u64{WARP_SIZE} * std::max(registers, 1), 256);
  return static_cast<int>(REGISTERS_PER_MULTIPROCESSOR / 4 / per_warp * 4);
}

/// How many blocks can be resident on one multiprocessor.
constexpr int resident_blocks(int threads, int registers, u64 shared_bytes) {
  if (threads < 1 || threads > THREADS_PER_BLOCK || shared_bytes > SHARED_PER_BLOCK_OPT_IN) return 0;
  const int warps = (threads + WARP_SIZE - 1) / WARP_SIZE;
  const auto by_shared =
      static_cast<int>(SHARED_PER_MULTIPROCESSOR / round_up(shared_bytes + SHARED_RESERVED_PER_BLOCK, 128));
  return std::min(
      {BLOCKS_PER_MULTIPROCESSOR, WARPS_PER_MULTIPROCESSOR / warps, warps_by_registers(registers) / warps, by_shared});
}

}  // namespace pmpp::emulator::model
