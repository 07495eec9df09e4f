/// @file
/// What threads wait for, other than a block's barriers, and the work that runs beside them.
#pragma once

#include <span>

#include "emulator/machine/program.h"

namespace pmpp::emulator {

/// One of a series of numbered events: the end of a barrier's phase, or of a group of asynchronous instructions.
struct Signal {
  enum class Kind : u8 { Mbarrier, Cluster, Products, Stores };

  Kind kind = Kind::Mbarrier;
  const Block* owner = nullptr;
  u32 place = 0;  ///< tells those of one kind and owner apart: an address, a warpgroup or a thread
  u32 count = 0;  ///< from 1
};

/// TMA and `wgmma` touch shared memory in pieces of this size.
inline constexpr u32 CHUNK_BYTES = 16;

/// What TMA or `wgmma` does to one shared array. The machine does it at once, but on a GPU it may happen at any time
/// until `done`.
struct AsyncAccess {
  const Warp& warp;
  int lane = 0;
  const Instruction& instruction;
  const Region& region;
  std::span<const u32> offsets;  ///< of its chunks
  bool writes = false;
  u8 element_size = 0;  ///< 0 if unknown
  u8 swizzle = 0;       ///< the bytes of a row, CHUNK_BYTES for none, or 0 if it moves bytes with no layout
  Signal done;
};

}  // namespace pmpp::emulator
