/// @file
/// A warp's 32 lanes, and masks over them.
#pragma once

#include <array>
#include <bit>
#include <cstring>

#include "base/numbers.h"

/// Marks a function whose lane loops matter for speed. On x86-64 it is compiled twice, and the loader picks the AVX2
/// version where the processor has that.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
#define PMPP_VECTORISED [[gnu::target_clones("arch=x86-64-v3", "default"), gnu::flatten]]
#else
#define PMPP_VECTORISED
#endif

namespace pmpp::emulator {

inline constexpr int WARP_SIZE = 32;

using LaneMask = u32;
inline constexpr LaneMask ALL_LANES = ~LaneMask{0};

template <class T>
using Lanes = std::array<T, WARP_SIZE>;

/// `1 << lane` as a table, which vectorises on every processor.
inline constexpr Lanes<u32> LANE_BIT = [] {
  Lanes<u32> bits{};
  for (int lane = 0; lane < WARP_SIZE; ++lane) bits[lane] = 1U << lane;
  return bits;
}();

inline bool has_lane(LaneMask mask, int lane) { return (mask & LANE_BIT[lane]) != 0; }
inline int first_lane(LaneMask mask) { return std::countr_zero(mask); }
/// Written out, since for a processor that may lack the instruction `std::popcount` calls a library.
inline int lane_count(LaneMask mask) {
  mask -= mask >> 1 & 0x55555555;
  mask = (mask & 0x33333333) + (mask >> 2 & 0x33333333);
  return static_cast<int>(((mask + (mask >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24);
}

/// The lanes for which `test(lane)` holds.
template <class Test>
LaneMask lanes_where(const Test& test) {
  LaneMask mask = 0;
  for (int lane = 0; lane < WARP_SIZE; ++lane) mask |= LANE_BIT[lane] & -static_cast<u32>(test(lane));
  return mask;
}

/// The lanes of a mask, lowest first: `for (int lane : EachLane(mask))`.
class EachLane {
 public:
  explicit EachLane(LaneMask mask) : rest_(mask) {}
  EachLane begin() const { return *this; }
  static EachLane end() { return EachLane(0); }
  int operator*() const { return first_lane(rest_); }
  void operator++() { rest_ &= rest_ - 1; }
  bool operator==(const EachLane&) const = default;

 private:
  LaneMask rest_;
};

/// Copies whole vectors. `memcpy` would take half a vector at a time, and a load that needs two earlier stores waits
/// until both have reached the cache.
template <std::size_t Bytes>
void copy_vectors(void* to, const void* from) {
  using Vector [[gnu::vector_size(32), gnu::aligned(1)]] = u32;
  static_assert(Bytes % sizeof(Vector) == 0);
#pragma GCC unroll 8
  for (std::size_t i = 0; i < Bytes / sizeof(Vector); ++i)
    static_cast<Vector*>(to)[i] = static_cast<const Vector*>(from)[i];
}

template <class T>
T read_unaligned(const u8* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

}  // namespace pmpp::emulator
