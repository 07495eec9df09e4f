/// @file
/// How a matrix is spread over the registers of a warp for the tensor cores.
#pragma once

#include <algorithm>
#include <utility>

#include "emulator/machine/narrow_float.h"
#include "emulator/ptx/types.h"

namespace pmpp::emulator {

/// One operand of `d = a * b + c`.
struct Fragment {
  using Type = ptx::Type;
  enum class Role : u8 { A, B, Accumulator };
  Role role = Role::A;
  Type type = Type::F16;
  u8 rows = 0;
  u8 columns = 0;

  int element_bytes() const { return ptx::size_of(type); }
  int per_register() const { return std::max(4 / element_bytes(), 1); }
  /// How many elements each lane holds. A `wmma` fragment of halves has further registers, which repeat these.
  int elements() const { return rows * columns / WARP_SIZE; }
  int registers() const { return elements() / per_register(); }

  /// The row and column of a lane's element. Lanes come in eight groups of four: a group shares a row of A or of the
  /// accumulator, or a column of B, and each register covers a tile of eight of those.
  std::pair<int, int> place(int lane, int element) const {
    const int run = role == Role::Accumulator ? 2 : per_register();
    const int tile = element / run;
    const int along = lane % 4 * run + element % run;
    if (role == Role::B) {
      const int tiles_down = rows / (4 * run);
      return {along + 4 * run * (tile % tiles_down), lane / 4 + 8 * (tile / tiles_down)};
    }
    const int tiles_down = rows / 8;
    return {lane / 4 + 8 * (tile % tiles_down), along + 4 * run * (tile / tiles_down)};
  }

  double decode(u64 bits) const {
    switch (type) {
      case Type::F16: return half_to_float(static_cast<u16>(bits));
      case Type::Bf16: return bf16_to_float(static_cast<u16>(bits));
      case Type::Tf32: return std::bit_cast<float>(static_cast<u32>(bits) & ~0x1fffU);
      case Type::F32: return std::bit_cast<float>(static_cast<u32>(bits));
      case Type::F64: return std::bit_cast<double>(bits);
      case Type::S8: return static_cast<s8>(bits);
      case Type::U8: return static_cast<u8>(bits);
      default: return static_cast<s32>(bits);
    }
  }

  u64 encode(double value) const {
    if (type == Type::F64) return std::bit_cast<u64>(value);
    if (type == Type::F16) return float_to_half(round_to_odd(value));
    if (type == Type::F32) return std::isnan(value) ? 0x7fffffff : std::bit_cast<u32>(static_cast<float>(value));
    return static_cast<u32>(static_cast<s64>(value));
  }
};

}  // namespace pmpp::emulator
