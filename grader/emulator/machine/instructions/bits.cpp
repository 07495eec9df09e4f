// Logic, shifts and bit fields.
#include "emulator/machine/instructions/tables.h"

namespace pmpp::emulator {
namespace {

template <class T>
constexpr u32 BITS = 8 * sizeof(T);

template <Gate Which>
void decode_logic(Decoder& d) {
  const Type type = d.take_type();
  d.assign(type, d.apply(logic_operation(Which, type), {d.source(1, type), d.source(2, type)}));
}

void decode_not(Decoder& d) {
  const Type type = d.take_type();
  const Reg ones = d.constant(type == Type::Pred ? 1 : ~u64{0}, ptx::is_wide(type));
  d.assign(type, d.apply(logic_operation(Gate::Xor, type), {d.source(1, type), ones}));
}

void decode_cnot(Decoder& d) {
  const Type type = d.take_type();
  d.assign(type,
           d.apply(for_width(ptx::is_wide(type), []<class T> { return scalar_op<[](T a) { return a == 0; }, T, T>(); }),
                   {d.source(1, type)}));
}

constexpr auto SHIFT_LEFT = []<class T>(T a, u32 by) -> T { return (a << (by & (BITS<T> - 1))) & -T{by < BITS<T>}; };
constexpr auto SHIFT_RIGHT = []<class T>(T a, u32 by) -> T {
  const T shifted = a >> std::min(by, BITS<T> - 1);
  return std::is_signed_v<T> ? shifted : shifted & -T{by < BITS<T>};
};

template <bool Left>
void decode_shift(Decoder& d) {
  const Type type = d.take_type();
  const Operation shift =
      Left ? for_width(ptx::is_wide(type), []<class T> { return vector_op<SHIFT_LEFT, T, T, u32>(); })
           : for_integer(type, []<class T> { return vector_op<SHIFT_RIGHT, T, T, u32>(); });
  d.assign(type, d.apply(shift.bitwise(), {d.source(1, type), d.source(2, Type::U32)}));
}

/// An instruction on three 32-bit sources, whose modifiers have become the constant `mode`.
template <auto F>
void finish_ternary(Decoder& d, Reg mode) {
  const Type type = d.take_type();
  d.assign(type, d.apply(vector_op<F, u32, u32, u32, u32, u32>().bitwise(),
                         {d.source(1, type), d.source(2, type), d.source(3, type), mode}));
}

void decode_funnel_shift(Decoder& d) {
  constexpr auto FUNNEL = [](u32 low, u32 high, u32 by, u32 mode) {
    const u32 count = (mode & 2) != 0 ? std::min(by, 32U) : by & 31;
    return (u64{high} << 32 | low) >> ((mode & 1) != 0 ? count : 32 - count);
  };
  const int right = d.require_one_of({"l", "r"});
  finish_ternary<FUNNEL>(d, d.constant(right | d.require_one_of({"wrap", "clamp"}) << 1));
}

void decode_lop3(Decoder& d) {
  constexpr auto LOOK_UP = [](u32 a, u32 b, u32 c, u32 table) {
    u32 result = 0;
    for (u32 row = 0; row < 8; ++row) {
      result |= -(table >> row & 1) & ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
    }
    return result;
  };
  finish_ternary<LOOK_UP>(d, d.source(4, Type::U32));
}

void decode_permute(Decoder& d) {
  constexpr auto PERMUTE = [](u32 a, u32 b, u32 control, u32 mode) {
    // Each named mode is four ordinary selectors, of which the control's low bits pick one.
    constexpr std::array<u64, 7> NAMED = {0,
                                          0x6543'5432'4321'3210,
                                          0x0123'7012'6701'5670,
                                          0x3333'2222'1111'0000,
                                          0x3333'3222'3211'3210,
                                          0x3210'2210'1110'0000,
                                          0x3232'1010'3232'1010};
    const u32 selector = mode == 0 ? control : static_cast<u32>(NAMED[mode] >> 16 * (control & 3));
    u32 result = 0;
    for (int i = 0; i < 4; ++i) {
      const u32 choice = selector >> 4 * i;
      const auto byte = static_cast<u8>((u64{b} << 32 | a) >> 8 * (choice & 7));
      result |= ((choice & 8) != 0 ? (byte >> 7) * 0xffU : byte) << 8 * i;
    }
    return result;
  };
  finish_ternary<PERMUTE>(d, d.constant(1 + d.take_one_of({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"})));
}

template <class T>
T low_bits(u32 count) {
  return count >= BITS<T> ? ~T{0} : (T{1} << count) - 1;
}

void decode_extract(Decoder& d) {
  constexpr auto EXTRACT = []<class T>(T a, u32 position, u32 length) -> T {
    using U = std::make_unsigned_t<T>;
    if (BITS<T> == 32) {
      position &= 0xff;
      length &= 0xff;
    }
    const U field = static_cast<U>(SHIFT_RIGHT(a, position)) & low_bits<U>(length);
    const bool negative = std::is_signed_v<T> && length > 0 && length < BITS<T> && (field >> (length - 1)) != 0;
    return static_cast<T>(negative ? field | ~low_bits<U>(length) : field);
  };
  const Type type = d.take_type();
  d.assign(type, d.apply(for_integer(type, [&]<class T> { return scalar_op<EXTRACT, T, T, u32, u32>(); }).bitwise(),
                         {d.source(1, type), d.source(2, Type::U32), d.source(3, Type::U32)}));
}

void decode_insert(Decoder& d) {
  constexpr auto INSERT = []<class T>(T field, T into, u32 position, u32 length) {
    if (BITS<T> == 32) {
      position &= 0xff;
      length &= 0xff;
    }
    const T mask = SHIFT_LEFT(low_bits<T>(length), position);
    return (into & ~mask) | (SHIFT_LEFT(field, position) & mask);
  };
  const Type type = d.take_type();
  d.assign(
      type,
      d.apply(for_width(ptx::is_wide(type), [&]<class T> { return scalar_op<INSERT, T, T, T, u32, u32>(); }).bitwise(),
              {d.source(1, type), d.source(2, type), d.source(3, Type::U32), d.source(4, Type::U32)}));
}

/// `bmsk` and `szext`, which take a count that is either clamped or wrapped.
template <auto F>
void decode_counted(Decoder& d) {
  const Reg clamps = d.constant(d.require_one_of({"wrap", "clamp"}));
  const Type type = d.take_type();
  d.assign(type,
           d.apply(scalar_op<F, u32, u32, u32, bool, bool>().bitwise(),
                   {d.source(1, type), d.source(2, Type::U32), clamps, d.constant(ptx::is_signed(type) ? 1 : 0)}));
}

constexpr auto MASK = [](u32 position, u32 width, bool clamps, bool) {
  return SHIFT_LEFT(low_bits<u32>(clamps ? width : width & 31), clamps ? position : position & 31);
};
constexpr auto EXTEND = [](u32 value, u32 width, bool clamps, bool is_signed) {
  const u32 kept = low_bits<u32>(clamps ? width : width & 31);
  return is_signed && (value & kept & ~(kept >> 1)) != 0 ? value | ~kept : value & kept;
};

template <auto F>
void decode_count(Decoder& d) {
  const Type type = d.take_type();
  d.assign(Type::U32,
           d.apply(for_width(ptx::is_wide(type), []<class T> { return vector_op<F, u32, T>(); }), {d.source(1, type)}));
}

void decode_reverse(Decoder& d) {
  constexpr auto REVERSE = []<class T>(T a) {
    // Swaps neighbouring bits, pairs and nibbles, and then turns the bytes round.
    const auto swap = [&a](u32 width) {
      const T low = ~T{0} / ((T{1} << width) + 1);
      a = (a & low) << width | (a >> width & low);
    };
    swap(1), swap(2), swap(4);
    return static_cast<T>(sizeof(T) == 8 ? __builtin_bswap64(a) : __builtin_bswap32(static_cast<u32>(a)));
  };
  const Type type = d.take_type();
  d.assign(type, d.apply(for_width(ptx::is_wide(type), [&]<class T> { return vector_op<REVERSE, T, T>(); }).bitwise(),
                         {d.source(1, type)}));
}

/// `std::bit_width`, from a float's exponent, which vectorises. With no two bits side by side, nothing rounds up.
u32 width_of(u32 a) {
  const u32 exponent = std::bit_cast<u32>(static_cast<float>(static_cast<s32>((a & ~(a >> 1)) >> 1))) >> 23;
  return a < 2 ? a : exponent - 125;
}
u32 width_of(u64 a) { return a >> 32 != 0 ? 32 + width_of(static_cast<u32>(a >> 32)) : width_of(static_cast<u32>(a)); }

void decode_find(Decoder& d) {
  constexpr auto FIND = []<class T>(T a, u32 as_shift) -> u32 {
    const u32 width = width_of(static_cast<std::make_unsigned_t<T>>(std::cmp_less(a, 0) ? ~a : a));
    return as_shift != 0 && width != 0 ? BITS<T> - width : width - 1;
  };
  const Reg as_shift = d.constant(d.take("shiftamt") ? 1 : 0);
  const Type type = d.take_type();
  d.assign(Type::U32, d.apply(for_integer(type, [&]<class T> { return vector_op<FIND, u32, T, u32>(); }),
                              {d.source(1, type), as_shift}));
}

void decode_find_nth(Decoder& d) {
  constexpr auto FIND = [](u32 mask, u32 base, s32 nth) -> u32 {
    if (nth == 0) return base < 32 && (mask >> base & 1) != 0 ? base : ~0U;
    s64 left = std::abs(s64{nth});
    for (u32 bit = base; bit < 32; bit += nth > 0 ? 1 : -1) {
      if ((mask >> bit & 1) != 0 && --left == 0) return bit;
    }
    return ~0U;
  };
  const Type type = d.take_type();
  d.assign(type,
           d.apply(scalar_op<FIND, u32, u32, u32, s32>(), {d.source(1, type), d.source(2, type), d.source(3, type)}));
}

constexpr auto POPULATION = [](auto a) { return std::popcount(a); };
constexpr auto LEADING_ZEROS = [](auto a) { return std::countl_zero(a); };

constexpr Opcode OPCODES[] = {
    {"and", decode_logic<Gate::And>},
    {"or", decode_logic<Gate::Or>},
    {"xor", decode_logic<Gate::Xor>},
    {"not", decode_not},
    {"cnot", decode_cnot},
    {"lop3", decode_lop3},
    {"shl", decode_shift<true>},
    {"shr", decode_shift<false>},
    {"shf", decode_funnel_shift},
    {"prmt", decode_permute},
    {"bfe", decode_extract},
    {"bfi", decode_insert},
    {"bmsk", decode_counted<MASK>},
    {"szext", decode_counted<EXTEND>},
    {"popc", decode_count<POPULATION>},
    {"clz", decode_count<LEADING_ZEROS>},
    {"brev", decode_reverse},
    {"bfind", decode_find},
    {"fns", decode_find_nth},
};

constexpr auto AND = [](auto a, auto b) { return a & b; };
constexpr auto OR = [](auto a, auto b) { return a | b; };
constexpr auto XOR = [](auto a, auto b) { return a ^ b; };

template <auto F>
Operation on_bits(Type type, Logic logic) {
  // A predicate has one bit. The rest of an undefined one must not reach the result.
  if (type == Type::Pred) return vector_op<[](u32 a, u32 b) { return F(a, b) & 1; }, u32, u32, u32>().bitwise(logic, 1);
  return for_width(ptx::is_wide(type), [&]<class T> { return vector_op<F, T, T, T>().bitwise(logic); });
}

}  // namespace

std::span<const Opcode> bit_opcodes() { return OPCODES; }

Operation not_operation() {
  return vector_op<[](u32 a) { return a == 0; }, bool, u32>();
}

Operation logic_operation(Gate gate, Type type) {
  if (gate == Gate::And) return on_bits<AND>(type, Logic::And);
  return gate == Gate::Or ? on_bits<OR>(type, Logic::Or) : on_bits<XOR>(type, Logic::None);
}

}  // namespace pmpp::emulator
