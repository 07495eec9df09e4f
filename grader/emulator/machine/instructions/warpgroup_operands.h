/// @file
/// Reads the factors of a `wgmma`, from registers or through a descriptor.
#pragma once

#include "emulator/machine/state.h"

namespace pmpp::emulator {

/// The rows of `a` that one warp takes.
inline constexpr int PRODUCT_ROWS = 16;
inline constexpr int MOST_PRODUCT_COLUMNS = 256;
/// How far a product reaches along k, whatever its type.
inline constexpr int PRODUCT_DEPTH_BYTES = 32;

/// The lines of one factor: rows of `a`, or columns of `b`.
struct Factor {
  ptx::Type type = ptx::Type::F16;
  int lines = 0;
  std::array<float, std::size_t{MOST_PRODUCT_COLUMNS} * PRODUCT_DEPTH_BYTES>
      values;                                             ///< k after k, and in each every line
  std::array<ByteState, MOST_PRODUCT_COLUMNS> origins{};  ///< 0 where a line is defined
  bool is_spoilt = false;

  Factor(ptx::Type of, int count) : type(of), lines(count) {}
  int depth() const { return PRODUCT_DEPTH_BYTES / ptx::size_of(type); }
};

/// From the line `first` on. If `is_transposed`, neighbours in memory are in neighbouring lines.
void read_described(Warp& warp, const Instruction& instruction, u64 descriptor, int first, bool is_transposed,
                    const Signal& done, Factor& factor);

void read_held(Warp& warp, const Instruction& instruction, std::span<const Reg> regs, Factor& factor);

}  // namespace pmpp::emulator
