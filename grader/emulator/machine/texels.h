/// @file
/// Which texels a coordinate stands for, and what their bits mean.
#pragma once

#include <optional>

#include "protocol/values.h"

namespace pmpp::emulator {

/// Along one axis, the two texels that a sample lies between. One that is absent is the border.
struct Neighbours {
  std::array<std::optional<u32>, 2> texels{};
  float weight = 0;  ///< of the second, in the 256ths that a GPU has
};

/// Unless it `filters`, the first is the nearest.
Neighbours neighbours_of(const Texture& texture, int axis, float coordinate, bool filters);

/// A channel's bits as a register gets them: a float, or a whole number with its sign extended.
u32 channel_value(const Texture& texture, u32 bits);

}  // namespace pmpp::emulator
