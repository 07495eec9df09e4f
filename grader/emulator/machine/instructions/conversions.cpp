// `cvt`: between any two numeric types.
#include <limits>

#include "emulator/machine/instructions/floats.h"

namespace pmpp::emulator {
namespace {

constexpr auto SAME = [](auto a) { return a; };
/// Clang converts an unsigned integer by a subtraction, which makes -0 of 0 when rounding down.
template <class R>
constexpr auto FROM_INTEGER = [](auto a) { return a == 0 ? R{0} : static_cast<R>(a); };

s64 lowest(Type type) { return ptx::is_signed(type) ? INT64_MIN >> (64 - 8 * ptx::size_of(type)) : 0; }
u64 highest(Type type) { return UINT64_MAX >> (64 - 8 * ptx::size_of(type) + (ptx::is_signed(type) ? 1 : 0)); }

Reg between_integers(Decoder& d, Type to, Type from) {
  Reg value = d.source(1, from);
  if (d.take("sat")) {
    constexpr auto CLAMP = [](auto a, s64 low, u64 high) {
      return std::cmp_less(a, low) ? static_cast<u64>(low) : std::cmp_greater(a, high) ? high : static_cast<u64>(a);
    };
    value = d.apply(for_integer(from, [&]<class T> { return scalar_op<CLAMP, u64, T, s64, u64>(); }),
                    {value, d.constant(lowest(to), true), d.constant(highest(to), true)});
  }
  return d.extend(d.resize(value, from, ptx::is_wide(to)), to);
}

/// Applies `.rni`, `.rzi`, `.rmi` or `.rpi`, if there is one.
Reg round_to_whole(Decoder& d, Reg value) {
  constexpr auto NEAREST = [](auto a) { return canonical(std::nearbyint(a)); };
  const auto rounding = d.take_meaning<Rounding>(
      {{"rni", Rounding::Nearest}, {"rzi", Rounding::Zero}, {"rmi", Rounding::Down}, {"rpi", Rounding::Up}});
  if (!rounding) return value;
  return apply_rounded(
      d, *rounding, for_float(value.wide ? Type::F64 : Type::F32, [&]<class T> { return vector_op<NEAREST, T, T>(); }),
      {value});
}

/// Values out of range saturate. NaN gives 0, or the top bit alone where either side has 64 bits.
Reg float_to_integer(Decoder& d, Type to, Type from) {
  constexpr auto CONVERT = [](double a, s64 low, u64 high, u64 for_nan) {
    if (std::isnan(a)) return for_nan;
    if (a >= static_cast<double>(high)) return high;
    return a >= 0 ? static_cast<u64>(a) : static_cast<u64>(a <= static_cast<double>(low) ? low : static_cast<s64>(a));
  };
  d.take("sat");
  const Reg whole = round_to_whole(d, float_source(d, 1, from, d.take("ftz") && from == Type::F32));
  const u64 for_nan = whole.wide || ptx::is_wide(to) ? u64{1} << (8 * ptx::size_of(to) - 1) : 0;
  const Reg value =
      d.apply(for_float(from, [&]<class T> { return scalar_op<CONVERT, u64, T, s64, u64, u64>(); }),
              {whole, d.constant(lowest(to), true), d.constant(highest(to), true), d.constant(for_nan, true)});
  return d.extend(d.resize(value, to, ptx::is_wide(to)), to);
}

/// A source as a float or double that a rounding to `to` leaves right.
Reg to_working_type(Decoder& d, std::size_t operand, Type to, Type from, Rounding rounding, bool ftz) {
  if (!ptx::is_float(from)) {
    constexpr auto TO_ODD = [](auto a) {
      const auto near = static_cast<double>(a);
      return round_to_odd(near, static_cast<double>(a - static_cast<__int128_t>(near)));
    };
    const Reg value = d.source(operand, from);
    if (ptx::is_half(to))
      return d.apply(for_integer(from, [&]<class T> { return scalar_op<TO_ODD, float, T>(); }), {value});
    const auto convert = [&]<class T> {
      return for_float(to, []<class R> { return vector_op<FROM_INTEGER<R>, R, T>(); });
    };
    return apply_rounded(d, rounding, for_integer(from, convert), {value});
  }
  const Reg value = round_to_whole(d, float_source(d, operand, from, ftz && from == Type::F32 && !ptx::is_half(to)));
  if (to == Type::F64) return value.wide ? value : d.apply(vector_op<SAME, double, float>(), {value});
  if (to == Type::F32 && (from == Type::F16 || (from == to && ftz)))
    return d.apply(vector_op<canonical<float>, float, float>(), {value});
  if (!value.wide) return value;
  if (ptx::is_half(to)) return d.apply(scalar_op<[](double a) { return round_to_odd(a); }, float, double>(), {value});
  return apply_rounded(d, rounding, vector_op<SAME, float, double>(), {value});
}

/// Clamps a float to the largest finite values of a 16-bit type. NaN stays.
Reg keep_finite(Decoder& d, Reg value, Type type) {
  constexpr auto CLAMP = [](float a, float largest) { return std::fabs(a) > largest ? std::copysign(largest, a) : a; };
  const u32 largest = type == Type::F16 ? 0x477fe000 : 0x7f7f0000;
  return d.apply(scalar_op<CLAMP, float, float, float>(), {value, d.constant(largest)});
}

Reg to_float(Decoder& d, Type to, Type from) {
  const Rounding rounding = take_rounding(d);
  const bool ftz = d.take("ftz");
  const bool saturates = d.take("sat");
  const bool rectifies = d.take("relu");
  const bool finite = ptx::is_half(to) && d.take("satfinite");
  const auto convert = [&](std::size_t operand) {
    Reg value = to_working_type(d, operand, to, from, rounding, ftz);
    if (saturates) value = saturate(d, value);
    if (rectifies) value = rectify(d, value);
    if (finite) value = keep_finite(d, value, element_type(to));
    if (ptx::is_half(to)) return narrow(d, value, element_type(to), rounding);
    return ftz && to == Type::F32 ? flush_subnormal(d, value, to) : value;
  };
  if (ptx::is_packed(to)) return d.apply(pack_halves_operation(), {convert(2), convert(1)});
  if (to != Type::F16 || from != Type::F64 || saturates) return convert(1);
  constexpr auto KEEP_PAYLOAD = [](u16 half, u64 bits) {
    return half == NARROW_NAN ? (bits >> 48 & 0x8000) | 0x7e00 | (bits >> 42 & 0x1ff) : half;
  };
  return d.apply(scalar_op<KEEP_PAYLOAD, u16, u16, u64>(), {convert(1), d.source(1, from)});
}

Reg to_tf32(Decoder& d) {
  constexpr auto ROUND = [](u32 bits, bool finite) {
    const auto is_special = [](u32 x) { return (x & 0x7fffffff) >= 0x7f800000; };
    const u32 rounded = (is_special(bits) ? bits : bits + 0x1000) & ~0x1fffU;
    return finite && is_special(rounded) ? rounded - 0x2000 : rounded;
  };
  d.require_one_of({"rna"});
  return d.apply(vector_op<ROUND, u32, u32, bool>(), {d.source(1, Type::F32), d.constant(d.take("satfinite") ? 1 : 0)});
}

/// To or from a pair of 8-bit floats with so many bits of fraction.
void convert_fp8(Decoder& d, int fraction_bits) {
  constexpr auto NARROW = [](float value, u32 bits) { return u32{float_to_fp8(value, static_cast<int>(bits))}; };
  constexpr auto WIDEN = [](u32 pair, u32 shift, u32 bits) {
    return (bits == 3 ? e4m3_to_float : e5m2_to_float)(static_cast<u8>(pair >> shift));
  };
  constexpr auto HALF_OF = [](u32 pair, u32 shift) { return half_to_float(static_cast<u16>(pair >> shift)); };
  d.require_one_of({"rn"});
  const bool narrows = d.take("satfinite");
  const bool rectifies = d.take("relu");
  const Type other = d.take_type();
  if (other != Type::F16x2 && (other != Type::F32 || !narrows)) d.refuse();
  const auto convert = [&](u64 half) {
    const Reg bits = d.constant(fraction_bits);
    Reg value = other == Type::F32 ? d.source(2 - half, other)
                : narrows ? d.apply(scalar_op<HALF_OF, float, u32, u32>(), {d.source(1, other), d.constant(16 * half)})
                          : d.apply(scalar_op<WIDEN, float, u32, u32, u32>(),
                                    {d.source(1, Type::U16), d.constant(8 * half), bits});
    if (rectifies) value = rectify(d, value);
    return narrows ? d.apply(scalar_op<NARROW, u32, float, u32>(), {value, bits})
                   : narrow(d, value, Type::F16, Rounding::Nearest);
  };
  constexpr auto JOIN = [](u32 low, u32 high) { return high << 8 | low; };
  d.assign(Type::B32, d.apply(narrows ? scalar_op<JOIN, u32, u32, u32>().bitwise() : pack_halves_operation(),
                              {convert(0), convert(1)}));
}

void convert_any(Decoder& d) {
  if (const int fp8 = d.take_one_of({"e5m2x2", "e4m3x2"}); fp8 >= 0) return convert_fp8(d, 2 + fp8);
  const Type to = d.take_type();
  const Type from = d.take_type();
  if (ptx::is_packed(from) || to >= Type::E4m3 || from >= Type::E4m3) d.refuse();
  if (to == Type::Tf32) return d.assign(to, to_tf32(d));
  if (ptx::is_float(to)) return d.assign(to, to_float(d, to, from));
  d.assign(to, ptx::is_float(from) ? float_to_integer(d, to, from) : between_integers(d, to, from));
}

void decode_cvt(Decoder& d) {
  convert_any(d);
  d.set_family(Family::MoveOrConversion);
}

constexpr Opcode OPCODES[] = {{"cvt", decode_cvt}};

}  // namespace

std::span<const Opcode> conversion_opcodes() { return OPCODES; }

}  // namespace pmpp::emulator
