/// @file
/// Turns a function of one lane's values into a handler for a whole warp.
#pragma once

#include <cstring>
#include <type_traits>
#include <utility>

#include "emulator/machine/state.h"

namespace pmpp::emulator {

/// A pure function of up to four registers.
struct Operation {
  Handler run = nullptr;
  Taint taint = Taint::Whole;
  bool wide = false;    ///< whether its result is
  u8 wide_sources = 0;  ///< a bit for each source that is
  bool takes_idle_lanes = false;
  Logic logic = Logic::None;
  u64 logic_bits = 0;

  /// The same operation, for which undefined bits spoil only the bits that depend on them.
  constexpr Operation bitwise(Logic as = Logic::None, u64 bits = 0) const {
    return {run, Taint::Bitwise, wide, wide_sources, takes_idle_lanes, as, bits};
  }
  /// The same operation, which compares two integers for the outcomes in its third source.
  constexpr Operation comparing(bool is_signed) const {
    return {run,          Taint::Comparison, wide,
            wide_sources, takes_idle_lanes,  is_signed ? Logic::SignedComparison : Logic::UnsignedComparison};
  }
};

/// How a register holds a T: anything narrower than 32 bits is extended.
template <class T>
using Stored = std::conditional_t<sizeof(T) >= 4, T, u32>;

/// Overwrites the given lanes of a register and leaves the others.
template <class T>
void write_lanes(T* to, const Lanes<T>& from, LaneMask lanes) {
  if (lanes == ALL_LANES) return copy_vectors<sizeof from>(to, from.data());
  using Bits = std::conditional_t<sizeof(T) == 8, u64, u32>;
  for (int lane = 0; lane < WARP_SIZE; ++lane) {
    const Bits keep = has_lane(lanes, lane) ? 0 : ~Bits{0};
    to[lane] = std::bit_cast<T>((std::bit_cast<Bits>(to[lane]) & keep) | (std::bit_cast<Bits>(from[lane]) & ~keep));
  }
}

template <auto F, class R, class... A, std::size_t... I>
void compute_all(Warp& warp, const Instruction& instruction, LaneMask lanes, std::index_sequence<I...>) {
  const std::tuple sources{warp.lanes<const Stored<A>>(instruction.sources[I])...};
  alignas(32) Lanes<Stored<R>> results;
  for (int lane = 0; lane < WARP_SIZE; ++lane)
    results[lane] = static_cast<Stored<R>>(static_cast<R>(F(static_cast<A>(std::get<I>(sources)[lane])...)));
  write_lanes(warp.lanes<Stored<R>>(instruction.result), results, lanes);
}

template <auto F, class R, class... A>
PMPP_VECTORISED void run_all(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  compute_all<F, R, A...>(warp, instruction, lanes, std::index_sequence_for<A...>());
}

template <auto F, class R, class... A>
void run_each(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    for (const int lane : EachLane(lanes)) {
      const auto value = static_cast<R>(F(static_cast<A>(warp.lanes<Stored<A>>(instruction.sources[I])[lane])...));
      warp.lanes<Stored<R>>(instruction.result)[lane] = static_cast<Stored<R>>(value);
    }
  }(std::index_sequence_for<A...>());
}

template <class... A>
constexpr u8 wide_sources() {
  u8 bits = 0;
  int position = 0;
  ((bits |= static_cast<u8>((sizeof(A) == 8 ? 1 : 0) << position++)), ...);
  return bits;
}

/// `R F(A...)` on all 32 lanes at once. F must be safe for any values, since it also sees those of idle lanes.
template <auto F, class R, class... A>
Operation vector_op() {
  return {run_all<F, R, A...>, Taint::Whole, sizeof(R) == 8, wide_sources<A...>(), true};
}

/// `R F(A...)` on one active lane after another, for what is rare or would not vectorise.
template <auto F, class R, class... A>
Operation scalar_op() {
  return {run_each<F, R, A...>, Taint::Whole, sizeof(R) == 8, wide_sources<A...>()};
}

}  // namespace pmpp::emulator
