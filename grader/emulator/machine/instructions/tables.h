/// @file
/// The instruction tables, one for each family, and the few operations that families share.
#pragma once

#include "emulator/machine/decoder.h"

namespace pmpp::emulator {

/// `add` and its like are in the first two, and the instruction's type picks between them.
std::span<const Opcode> integer_opcodes();
std::span<const Opcode> float_opcodes();
std::span<const Opcode> bit_opcodes();
std::span<const Opcode> comparison_opcodes();
std::span<const Opcode> move_opcodes();
std::span<const Opcode> conversion_opcodes();
std::span<const Opcode> load_store_opcodes();
std::span<const Opcode> atomic_opcodes();
std::span<const Opcode> control_opcodes();
std::span<const Opcode> warp_opcodes();
std::span<const Opcode> async_opcodes();
std::span<const Opcode> matrix_opcodes();
std::span<const Opcode> matrix_move_opcodes();
std::span<const Opcode> texture_opcodes();
std::span<const Opcode> mbarrier_opcodes();
std::span<const Opcode> cluster_opcodes();
std::span<const Opcode> warpgroup_opcodes();

/// Whether the statement has this modifier, taken or not.
inline bool has_modifier(const Decoder& d, std::string_view modifier) {
  return std::ranges::count(d.statement().modifiers, modifier) > 0;
}

Operation add_operation(bool wide);
/// Of a predicate.
Operation not_operation();
enum class Gate : u8 { And, Or, Xor };
Operation logic_operation(Gate gate, Type type);
/// The third source chooses the first.
Operation select_operation(bool wide);
/// Joins two 16-bit values, the first in the low half.
Operation pack_halves_operation();
/// One half of a 32-bit value.
Operation half_operation(bool high);

/// Calls `make.operator()<T>()` with the integer type in which `type` is computed: narrow types use 32 bits.
template <class Make>
Operation for_integer(Type type, const Make& make) {
  if (ptx::is_wide(type))
    return ptx::is_signed(type) ? make.template operator()<s64>() : make.template operator()<u64>();
  return ptx::is_signed(type) ? make.template operator()<s32>() : make.template operator()<u32>();
}

/// The same, for an operation that ignores signs.
template <class Make>
Operation for_width(bool wide, const Make& make) {
  return wide ? make.template operator()<u64>() : make.template operator()<u32>();
}

/// The same, with float for everything narrower than double.
template <class Make>
Operation for_float(Type type, const Make& make) {
  return type == Type::F64 ? make.template operator()<double>() : make.template operator()<float>();
}

}  // namespace pmpp::emulator
