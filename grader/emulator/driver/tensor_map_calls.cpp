// `cuTensorMapEncodeTiled`, with the rules that the driver holds its arguments to.
#include <fmt/format.h>

#include <cstring>

#include "emulator/driver/emulator.h"
#include "emulator/machine/tensor_layout.h"

namespace pmpp::emulator {
namespace {

/// By CUtensorMapDataType, up to bfloat16. The later ones change the values that they move.
constexpr std::array<u64, 10> MAPPED_ELEMENT_BYTES = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2};
constexpr u32 WIDEST_SWIZZLE = 3;

/// "" if there is none.
std::string broken_rule_of_map(const call::EncodeTensorMap& call, const TensorLayout& layout) {
  if (call.address % CHUNK_BYTES != 0) return "the array's address is no multiple of 16";
  for (u32 axis = 0; axis < call.rank; ++axis) {
    if (call.sizes[axis] < 1 || call.sizes[axis] > u64{1} << 32) return "each size must be from 1 to 2^32";
    if (call.box[axis] < 1 || call.box[axis] > TensorLayout::LONGEST_SIDE)
      return fmt::format("a side of the box is {}, and must be from 1 to 256", call.box[axis]);
    if (call.steps[axis] < 1 || call.steps[axis] > 8) return "each element stride must be from 1 to 8";
    if (axis > 0 && (layout.strides[axis] % CHUNK_BYTES != 0 || layout.strides[axis] >= u64{1} << 40))
      return fmt::format("a stride is {} bytes, and must be a multiple of 16 below 2^40", layout.strides[axis]);
  }
  if (layout.row_bytes() % CHUNK_BYTES != 0)
    return fmt::format("a row of the box has {} bytes, which is no multiple of 16", layout.row_bytes());
  if (call.swizzle != 0 && layout.row_bytes() > layout.swizzle)
    return fmt::format("a row of the box has {} bytes, and its swizzle allows {}", layout.row_bytes(), layout.swizzle);
  return "";
}

}  // namespace

TensorMap Emulator::on(const call::EncodeTensorMap& call) {
  require_hopper("a tensor map");
  if (call.rank < 1 || call.rank > TensorLayout::MOST_AXES)
    throw Failure{cudaErrorInvalidValue, "its rank is not 1 to 5"};
  if (call.type >= MAPPED_ELEMENT_BYTES.size()) throw Unsupported("a tensor map that rounds or packs its elements");
  if (call.interleave != 0 || call.fill != 0 || call.swizzle > WIDEST_SWIZZLE)
    throw Unsupported("a tensor map that interleaves, fills with NaN, or has a swizzle of a later GPU");
  TensorLayout layout{.address = call.address,
                      .sizes = call.sizes,
                      .strides = {MAPPED_ELEMENT_BYTES[call.type]},
                      .rank = static_cast<u8>(call.rank),
                      .swizzle = u64{CHUNK_BYTES} << call.swizzle};
  for (u32 axis = 0; axis < call.rank; ++axis) {
    if (axis > 0) layout.strides[axis] = call.strides[axis - 1];
    layout.box[axis] = static_cast<u16>(call.box[axis]);
    layout.steps[axis] = static_cast<u8>(call.steps[axis]);
  }
  if (const std::string broken = broken_rule_of_map(call, layout); !broken.empty()) {
    throw Failure{
        cudaErrorInvalidValue, broken, Kind::ApiError,
        "Sizes and sides go from the innermost axis outwards. Strides are in bytes, and leave that axis out."};
  }
  if (call.steps[0] != 1 || (call.swizzle != 0 && layout.row_bytes() < layout.swizzle))
    throw Unsupported("a box with gaps in its rows, or with rows narrower than its swizzle");
  TensorMap map;
  static_assert(sizeof layout <= sizeof map);
  std::memcpy(map.words.data(), &layout, sizeof layout);
  return map;
}

}  // namespace pmpp::emulator
