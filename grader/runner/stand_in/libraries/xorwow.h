/// @file
/// Marsaglia's xorwow generator, seeded and split into subsequences as cuRAND does, so that the numbers are the same.
#pragma once

#include <array>

#include "base/numbers.h"

namespace pmpp::stand_in {

class Xorwow {
 public:
  explicit Xorwow(u64 seed);

  u32 next();
  /// Moves on by 2^67 numbers.
  void skip_subsequence();

 private:
  using Bits = std::array<u32, 5>;
  /// A linear map of the bits, as what each of them becomes.
  using Map = std::array<Bits, 160>;

  static void shift(Bits& bits);
  static Bits apply(const Map& map, const Bits& bits);

  Bits bits_{};
  u32 counter_ = 0;
};

}  // namespace pmpp::stand_in
