#include "emulator/machine/texels.h"

#include <texture_types.h>

#include "base/narrow_float.h"

namespace pmpp::emulator {
namespace {

std::optional<u32> texel_at(s64 index, s64 size, u8 mode, bool normalised) {
  if (index >= 0 && index < size) return index;
  if (mode == cudaAddressModeBorder) return std::nullopt;
  if (mode == cudaAddressModeClamp || !normalised) return std::clamp<s64>(index, 0, size - 1);
  const s64 period = mode == cudaAddressModeMirror ? 2 * size : size;
  const s64 turned = (index % period + period) % period;
  return turned < size ? turned : period - 1 - turned;
}

}  // namespace

Neighbours neighbours_of(const Texture& texture, int axis, float coordinate, bool filters) {
  constexpr double FAR = 1e12;
  constexpr double STEPS = 256;
  const u32 size = texture.extent[axis];
  double place = std::isnan(coordinate) ? 0 : std::clamp<double>(coordinate, -FAR / size, FAR / size);
  if (texture.normalised != 0) place *= size;
  if (filters) place = std::floor((place - 0.5) * STEPS + 0.5) / STEPS;
  const auto first = static_cast<s64>(std::floor(place));
  const auto texel = [&](s64 index) {
    return texel_at(index, size, texture.address_modes[axis], texture.normalised != 0);
  };
  return {{texel(first), texel(first + 1)}, filters ? static_cast<float>(place - std::floor(place)) : 0};
}

u32 channel_value(const Texture& texture, u32 bits) {
  if (texture.kind == cudaChannelFormatKindFloat)
    return texture.channel_bytes == 2 ? std::bit_cast<u32>(half_to_float(static_cast<u16>(bits))) : bits;
  const int spare = 32 - 8 * texture.channel_bytes;
  const bool is_signed = texture.kind == cudaChannelFormatKindSigned;
  const s64 value = is_signed ? s64{static_cast<s32>(bits << spare) >> spare} : s64{bits};
  if (texture.as_fraction == 0) return static_cast<u32>(value);
  const auto largest = static_cast<float>(~0U >> spare >> (is_signed ? 1 : 0));
  return std::bit_cast<u32>(std::max(static_cast<float>(value) / largest, -1.0F));
}

}  // namespace pmpp::emulator
