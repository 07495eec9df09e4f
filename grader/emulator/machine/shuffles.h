/// @file
/// Which lane a shuffle reads from.
#pragma once

#include <utility>

#include "base/numbers.h"

namespace pmpp::emulator {

enum Shuffle : u8 { UP, DOWN, BUTTERFLY, INDEX };

/// The lane whose value `lane` gets, and whether the one that it asked for was in range. If not, it keeps its own.
inline std::pair<int, bool> shuffle_source(u32 mode, int lane, u32 selector, u32 control) {
  const auto b = static_cast<s32>(selector & 31);
  const auto c = static_cast<s32>(control);
  const s32 segment = c >> 8 & 31;
  const s32 bound = (lane & segment) | (c & 31 & ~segment);
  const s32 wanted = mode == UP          ? lane - b
                     : mode == DOWN      ? lane + b
                     : mode == BUTTERFLY ? lane ^ b
                                         : (lane & segment) | (b & ~segment);
  const bool in_range = mode == UP ? wanted >= bound : wanted <= bound;
  return {in_range ? wanted : lane, in_range};
}

}  // namespace pmpp::emulator
