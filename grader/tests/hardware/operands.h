/// @file
/// Seeded edge and random operands, as bits. Changing them makes the recorded answers useless.
#pragma once

#include <cstdint>
#include <cstring>

using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = unsigned long long;

constexpr int CASES = 1024;
constexpr int EDGES = 24;

/// What an operand or result holds.
enum class Kind {
  none,
  b16,
  b32,
  b64,
  f16,
  bf16,
  f16x2,
  bf16x2,
  f32,
  f64,
  count,  ///< of bits or lanes, mostly within range
  few,    ///< one of four values, which a whole warp sometimes shares
  mask,   ///< of lanes: not empty, and the same throughout a warp
  angle,  ///< a float within one turn of zero
};

__host__ __device__ inline u64 mix(u64 x) {
  x = (x + 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 29) * 0x94d049bb133111eb;
  return x ^ x >> 32;
}

template <class To, class From>
__host__ __device__ To reinterpret(From from) {
  To to{};
  memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof to < sizeof from ? sizeof to : sizeof from);
  return to;
}

inline u64 ones(int bits) { return bits == 0 ? 0 : ~0ULL >> (64 - bits); }

/// How to make one operand.
struct Draw {
  int edge;   ///< or -1 for a random value
  int nudge;  ///< added to an edge's bits
  int style;  ///< shared by the operands of one case, so that they are of like size
  u64 random;
};

inline u64 integer_operand(int bits, const Draw& draw) {
  const u64 top = 1ULL << (bits - 1);
  const u64 root = 1ULL << bits / 2;
  const u64 edges[EDGES] = {0,        1,        2,        3,        ~0ULL,    ~1ULL,     top,       top - 1,
                            top + 1,  root,     root - 1, 0 - root, 0x7f,     0x80,      0xff,      0x100,
                            ~0x7fULL, root / 2, top / 2,  0x800000, 0xffffff, 0x1000001, ~0ULL / 3, 0xffe0};
  if (draw.edge >= 0) return (edges[draw.edge] + draw.nudge) & ones(bits);
  const u64 other = mix(draw.random);
  u64 value = draw.random;
  if (draw.style % 4 == 1) value &= ones(1 + other % bits);
  // Few set bits make ties when the value is rounded to a float.
  if (draw.style % 4 == 2) value &= mix(other) & mix(other + 1) & ones(1 + other % bits);
  return (other >> 63 != 0 ? 0 - value : value) & ones(bits);
}

inline u64 float_operand(int bits, int fraction, const Draw& draw) {
  const u64 sign = 1ULL << (bits - 1);
  const int bias = static_cast<int>(ones(bits - fraction - 2));
  const auto power = [&](int exponent) {
    const int biased = exponent + bias;
    return static_cast<u64>(biased < 0 ? 0 : biased > 2 * bias ? 2 * bias : biased) << fraction;
  };
  const u64 infinity = static_cast<u64>(2 * bias + 1) << fraction;
  const u64 half = 1ULL << (fraction - 1);
  const u64 one = power(0);
  const u64 edges[EDGES] = {0,
                            sign,
                            one,
                            sign | one,
                            infinity,
                            sign | infinity,
                            infinity | half,
                            sign | infinity | 5,
                            1,
                            sign | ones(fraction),
                            2 * half,
                            infinity - 1,
                            sign | (infinity - 1),
                            one + 1,
                            one - 1,
                            power(-1),
                            sign | one | half,
                            power(1) | half / 2,
                            power(-fraction - 1),
                            power(16) - 1,
                            power(31),
                            sign | power(31),
                            power(32),
                            power(63)};
  if (draw.edge >= 0) return (edges[draw.edge] + draw.nudge) & ones(bits);
  const u64 other = mix(draw.random);
  const int near = static_cast<int>(other % 7) - 3;
  const int exponents[] = {near,
                           near,
                           near - bias + 2,
                           near - bias / 2,
                           near + bias - 2,
                           static_cast<int>(other % 96) - 30,
                           static_cast<int>(other % 44) - 27,
                           static_cast<int>(other % (2 * bias + 1)) - bias};
  // A short fraction makes exact results and ties.
  const u64 dropped = (other >> 32) % 2 == 0 ? ones((other >> 33) % fraction) : 0;
  return (draw.random & (sign | (ones(fraction) & ~dropped))) | power(exponents[draw.style % 8]);
}

/// Operand `slot` of case `index`. Nine cases in sixteen are edges, and the first two slots meet in every pair of them.
/// An instruction's only operand gets the neighbours of the edges instead.
inline u64 operand(Kind kind, int slot, int index, bool alone) {
  Draw draw{-1, 0, static_cast<int>(mix(index) % 8), mix(mix(index) + slot)};
  if (index % 16 < 9) {
    const int pair = index / 16 * 9 + index % 16;
    const int round = pair / EDGES;
    draw.edge = slot == 0 ? pair % EDGES : slot == 1 ? (7 * pair + round + 2) % EDGES : draw.random % EDGES;
    if (alone && round > 0) draw.nudge = (round % 2 == 0 ? 1 : -1) * (round <= 2 ? 1 : 1 << (round - 1) / 2 << 3);
  }
  const Draw high{-1, 0, draw.style, mix(draw.random + 1)};
  const u64 of_warp = mix(mix(index / 32) + slot);
  constexpr u32 COUNTS[] = {0, 1, 15, 16, 31, 32, 33, 63, 64, 255, 256, 0x104};
  constexpr u32 MASKS[] = {~0U, 1, 0x80000000, 0xffff, 0xffff0000, 0x55555555, 0x0ff00ff0, 0x7fffffff};
  switch (kind) {
    case Kind::none: return 0;
    case Kind::b16: return integer_operand(16, draw);
    case Kind::b32: return integer_operand(32, draw);
    case Kind::b64: return integer_operand(64, draw);
    case Kind::f16: return float_operand(16, 10, draw);
    case Kind::bf16: return float_operand(16, 7, draw);
    case Kind::f16x2: return float_operand(16, 10, draw) | float_operand(16, 10, high) << 16;
    case Kind::bf16x2: return float_operand(16, 7, draw) | float_operand(16, 7, high) << 16;
    case Kind::f32: return float_operand(32, 23, draw);
    case Kind::f64: return float_operand(64, 52, draw);
    case Kind::count: return draw.edge >= 0 ? COUNTS[draw.edge % 12] : draw.random % (draw.style < 5 ? 32 : 70);
    case Kind::few: return (of_warp % 3 == 0 ? of_warp >> 8 : draw.random) % 4;
    case Kind::mask: return index / 32 < 8 ? MASKS[index / 32] : static_cast<u32>(of_warp) | 16;
    case Kind::angle: return reinterpret<u32>(static_cast<float>(static_cast<int>(draw.random % 25735) - 12867) / 2048);
  }
  return 0;
}
