/// @file
/// How a matrix is spread over the registers of a warp for the tensor cores.
#pragma once

#include <algorithm>
#include <utility>

#include "base/narrow_float.h"
#include "emulator/machine/lanes.h"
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

  bool can_accumulate() const {
    return type == Type::F16 || type == Type::F32 || type == Type::F64 || type == Type::S32;
  }
  bool can_multiply() const {
    using enum Type;
    return std::ranges::count(std::array{F16, Bf16, Tf32, F64, E4m3, E5m2, S8, U8}, type) > 0;
  }
  int element_bytes() const { return ptx::size_of(type); }
  int per_register() const { return std::max(4 / element_bytes(), 1); }
  /// How many elements each lane holds. A `wmma` fragment of halves has further registers, which repeat these.
  int elements() const { return rows * columns / WARP_SIZE; }
  int registers() const { return elements() / per_register(); }

  double decode(u64 bits) const {
    switch (type) {
      case Type::F16: return half_to_float(static_cast<u16>(bits));
      case Type::Bf16: return bf16_to_float(static_cast<u16>(bits));
      case Type::Tf32: return std::bit_cast<float>(static_cast<u32>(bits) & ~0x1fffU);
      case Type::F32: return std::bit_cast<float>(static_cast<u32>(bits));
      case Type::F64: return std::bit_cast<double>(bits);
      case Type::E4m3: return e4m3_to_float(static_cast<u8>(bits));
      case Type::E5m2: return e5m2_to_float(static_cast<u8>(bits));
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
