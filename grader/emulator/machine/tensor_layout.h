/// @file
/// An array as TMA knows it, and the way of one box between it and shared memory.
#pragma once

#include <vector>

#include "emulator/machine/signal.h"

namespace pmpp::emulator {

/// What a `CUtensorMap` holds. Its bytes are opaque, so their layout is this machine's own. Axis 0 is the innermost.
struct TensorLayout {
  static constexpr u32 MOST_AXES = 5;
  static constexpr u32 LONGEST_SIDE = 256;
  static constexpr u64 MARK = 0x7061'6d72'6f73'6e65;

  u64 mark = MARK;
  Address address = 0;
  std::array<u64, MOST_AXES> sizes{};
  std::array<u64, MOST_AXES> strides{};  ///< in bytes, so the first is an element's size
  std::array<u16, MOST_AXES> box{};
  std::array<u8, MOST_AXES> steps{};
  u8 rank = 0;
  u64 swizzle = CHUNK_BYTES;  ///< the bytes of a row

  u64 row_bytes() const { return box[0] * strides[0]; }
  u64 box_bytes() const;
  /// Whether it can be what `cuTensorMapEncodeTiled` made. A kernel may hand TMA any bytes at all.
  bool is_sound() const;
};

/// One chunk of a bulk copy.
struct Piece {
  u32 shared = 0;  ///< its address
  Address far = 0;
  u32 bytes = 0;             ///< that lie within the array; the rest are loaded as zeros, and not stored
  bool has_changed = false;  ///< what was there, when it was stored
};

/// The chunks of the box that starts at `corner`, and at the address `shared`.
std::vector<Piece> pieces_of_box(const TensorLayout& layout, std::span<const s64> corner, u32 shared);

}  // namespace pmpp::emulator
