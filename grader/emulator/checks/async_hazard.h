/// @file
/// Two uses of shared memory, one of them by TMA or `wgmma`, that do not go together, and how to say so.
#pragma once

#include "emulator/machine/state.h"
#include "protocol/finding.h"

namespace pmpp::emulator {

/// What some lanes did to one chunk, themselves or by an asynchronous instruction.
struct ChunkUse {
  u64 signal = 0;  ///< the key of the one that tells of its end; 0 for an ordinary access
  u32 time = 0;    ///< that signal's count, or else its block's time
  u32 instruction = 0;
  u32 block = 0;
  LaneMask lanes = 0;
  u16 warp = 0;
  bool writes = false;
  u8 element_size = 0;
  u8 swizzle = 0;

  bool is_async() const { return signal != 0; }
  bool operator==(const ChunkUse&) const = default;
};

struct AsyncHazard {
  enum class Kind : u8 {
    Unfinished,     ///< nothing has told the later of the earlier's end
    Unordered,      ///< the earlier is an ordinary access
    Unfenced,       ///< the earlier is an ordinary store, which comes first but has no proxy fence
    OtherSwizzle,   ///< than the tile was loaded with
    OutlivesBlock,  ///< there is no later one
  };

  Kind kind;
  ChunkUse earlier;
  ChunkUse later;
  const Region& array;
  u32 offset = 0;
};

Finding describe_hazard(const AsyncHazard& hazard, const Launch& launch);

}  // namespace pmpp::emulator
