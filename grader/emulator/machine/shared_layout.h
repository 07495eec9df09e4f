/// @file
/// Where shared arrays lie, and how an address names another block of the cluster.
#pragma once

#include "emulator/machine/state.h"

namespace pmpp::emulator {

/// Shared array i starts at (i + 1) << SHARED_SPACING_BITS, unless its program packs them.
inline constexpr int SHARED_SPACING_BITS = 22;
/// A descriptor of `wgmma` reaches no further.
inline constexpr u32 PACKED_SHARED_BYTES = 1 << 18;
/// The widest swizzle repeats after this many bytes. Every array starts at a multiple.
inline constexpr u32 SHARED_ALIGNMENT = 1024;
/// In the address of another block's memory, the bits from here on hold its rank plus one.
inline constexpr int RANK_SHIFT = 28;
inline constexpr u32 MOST_CLUSTER_BLOCKS = 8;

/// Gives the next array of a program its address.
u32 place_shared_array(const Program& program, u64 size, bool dynamic, const GpuModel& gpu);

/// The part of a generic address of shared memory that names another block. Outside a cluster there is none.
inline u64 rank_bits(const Block& block, u64 address) {
  if (block.cluster.empty()) return 0;
  const u64 tag = (address - SHARED_WINDOW) >> RANK_SHIFT;
  return tag <= block.cluster.size() ? tag << RANK_SHIFT : 0;
}

Region* nearest_packed_array(Block& block, u64 address);

/// The shared array that holds a generic address or lies closest to it. Null if there is none.
inline Region* nearest_shared_array(const Warp& warp, u64 address) {
  const u64 tag = rank_bits(warp.block, address);
  Block& block = tag != 0 ? *warp.block.cluster[(tag >> RANK_SHIFT) - 1] : warp.block;
  if (block.shared.empty()) return nullptr;
  if (warp.launch.program.packs_shared) return nearest_packed_array(block, address - tag);
  const u64 rounded = (address - tag - SHARED_WINDOW + (1 << (SHARED_SPACING_BITS - 1))) >> SHARED_SPACING_BITS;
  return &block.shared[std::clamp<u64>(rounded, 1, block.shared.size()) - 1];
}

/// Where a swizzle puts the chunk at this shared address. `width` is the bytes of a row: 16 for none, up to 128.
constexpr u32 swizzled(u32 address, u32 width) { return address ^ (address >> 3 & (width - CHUNK_BYTES)); }

/// A block's place within its cluster.
Dim3 place_in_cluster(const Launch& launch, u32 block);
/// The index in the grid of the block with this rank, in the cluster that `block` belongs to.
u32 peer_of(const Launch& launch, u32 block, u32 rank);

}  // namespace pmpp::emulator
