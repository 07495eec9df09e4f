/// @file
/// Half and bfloat16 numbers, held as their bits.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/numbers.h"

namespace pmpp {

/// In the order of PTX's `.rn`, `.rz`, `.rm` and `.rp`.
enum class Rounding : u8 { Nearest, Zero, Down, Up };

/// The NaN that a GPU's 16-bit arithmetic returns.
inline constexpr u16 NARROW_NAN = 0x7fff;

inline float half_to_float(u16 half) {
  const u32 magnitude = half & 0x7fffU;
  const float subnormal = static_cast<float>(static_cast<s32>(magnitude)) * 0x1p-24F;
  const u32 rebased = (magnitude << 13) + ((magnitude >= 0x7c00 ? 224U : 112U) << 23);
  const u32 bits = magnitude < 0x400 ? std::bit_cast<u32>(subnormal) : rebased;
  return std::bit_cast<float>(bits | (half & 0x8000U) << 16);
}

inline float bf16_to_float(u16 value) { return std::bit_cast<float>(u32{value} << 16); }

inline float e5m2_to_float(u8 value) { return half_to_float(static_cast<u16>(value << 8)); }

/// It has no infinity. Its bits are those of a half that is 256 times as small.
inline float e4m3_to_float(u8 value) {
  return (value & 0x7f) == 0x7f ? NAN
                                : 256 * half_to_float(static_cast<u16>((value & 0x80) << 8 | (value & 0x7f) << 7));
}

/// To the nearest finite value with so many bits of fraction, 3 for e4m3 or 2 for e5m2, and to even on a tie.
inline u8 float_to_fp8(float value, int fraction_bits) {
  if (std::isnan(value)) return 0x7f;
  const int least_exponent = fraction_bits == 3 ? -6 : -14;
  const float size = std::min(std::fabs(value), fraction_bits == 3 ? 448.0F : 57344.0F);
  const int exponent = size == 0 ? least_exponent : std::max(std::ilogb(size), least_exponent);
  const auto steps = static_cast<int>(std::nearbyint(std::ldexp(size, fraction_bits - exponent)));
  return static_cast<u8>((((exponent - least_exponent) << fraction_bits) + steps) | (std::signbit(value) ? 0x80 : 0));
}

/// Rounds to nearest even.
inline u16 float_to_half(float value) {
  const u32 bits = std::bit_cast<u32>(value);
  const u32 magnitude = bits & 0x7fffffffU;
  // Adding 0.5 leaves a tiny value's multiples of 2^-24 in the low bits, rounded by the processor.
  const u32 subnormal = std::bit_cast<u32>(std::bit_cast<float>(magnitude) + 0.5F) - std::bit_cast<u32>(0.5F);
  const u32 normal = (magnitude - (112U << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
  const u32 finite = magnitude < (113U << 23) ? subnormal : normal;
  const u32 result = (magnitude >= (143U << 23) ? 0x7c00 : finite) | (bits >> 16 & 0x8000);
  return static_cast<u16>(magnitude > 0x7f800000 ? NARROW_NAN : result);
}

/// Rounds to nearest even.
inline u16 float_to_bf16(float value) {
  const u32 bits = std::bit_cast<u32>(value);
  return static_cast<u16>(std::isnan(value) ? NARROW_NAN : (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

/// Narrows to float so that a second rounding, to 16 bits, ends where one rounding would have: an inexact result is
/// the neighbour whose last bit is odd. `rest` is whatever `value` itself lacks; only its sign matters.
inline float round_to_odd(double value, double rest = 0) {
  const auto nearest = static_cast<float>(value);
  const double error = value == nearest ? rest : value - nearest;
  if (!std::isfinite(value) || error == 0) return nearest;
  // The neighbour nearer zero, with its last bit set. A branch here would be guessed wrong half of the time.
  const u32 is_too_large = std::signbit(error) != std::signbit(nearest) ? 1 : 0;
  return std::bit_cast<float>((std::bit_cast<u32>(nearest) - is_too_large) | 1);
}

/// Turns `nearest`, which is `value` rounded to nearest and stands for `widened`, into `value` rounded as asked.
inline u16 redirect(float value, u16 nearest, float widened, Rounding rounding) {
  if (rounding == Rounding::Nearest || std::isnan(value) || widened == value) return nearest;
  const bool want_larger = rounding == (std::signbit(value) ? Rounding::Down : Rounding::Up);
  const bool is_larger = std::fabs(widened) > std::fabs(value);
  if (want_larger == is_larger) return nearest;
  return static_cast<u16>(want_larger ? nearest + 1 : nearest - 1);
}

}  // namespace pmpp
