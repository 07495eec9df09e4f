/// @file
/// Moves the chunks of one bulk copy, and tells the observers.
#pragma once

#include "emulator/machine/state.h"
#include "emulator/machine/tensor_layout.h"

namespace pmpp::emulator {

/// One thread's order to TMA.
struct BulkTransfer {
  Warp& warp;
  int lane = 0;
  const Instruction& instruction;
  std::vector<Piece> pieces{};
  u8 element_size = 0;
  u8 swizzle = 0;

  [[noreturn]] void refuse(Fault::Kind kind, std::string text) const;

  /// The shared array that holds these bytes. Their address may name another block.
  Region& shared_array(u32 address, u64 bytes) const;
  /// The allocation that `start` points into, which must hold every piece.
  Region& allocation(Address start) const;

  /// Fills `array`, and counts the bytes at the barrier that has this address in the same block.
  void load(Region& array, const Region& from, u32 barrier) const;
  void store(const Region& array, Region& to);
  /// Tells the observers of the pieces in global memory.
  void announce_far_side(Region& region, bool writes) const;
  void announce_reading(const Region& array, const Signal& done) const;
  Signal phase_of(Block& block, u32 barrier) const;
};

}  // namespace pmpp::emulator
