#include "emulator/machine/tensor_layout.h"

#include "emulator/machine/shared_layout.h"

namespace pmpp::emulator {

u64 TensorLayout::box_bytes() const {
  u64 bytes = row_bytes();
  for (u32 axis = 1; axis < rank; ++axis) bytes *= divide_up(box[axis], steps[axis]);
  return bytes;
}

bool TensorLayout::is_sound() const {
  if (mark != MARK || rank < 1 || rank > MOST_AXES || !std::has_single_bit(strides[0]) || strides[0] > 8) return false;
  for (u32 axis = 0; axis < rank; ++axis) {
    if (box[axis] < 1 || box[axis] > LONGEST_SIDE || steps[axis] < 1 || sizes[axis] > u64{1} << 32) return false;
    if (axis > 0 && strides[axis] % CHUNK_BYTES != 0) return false;
  }
  return address % CHUNK_BYTES == 0 && row_bytes() % CHUNK_BYTES == 0 && std::has_single_bit(swizzle) &&
         swizzle >= CHUNK_BYTES && swizzle <= 128;
}

std::vector<Piece> pieces_of_box(const TensorLayout& layout, std::span<const s64> corner, u32 shared) {
  const auto element = static_cast<s64>(layout.strides[0]);
  const s64 length = static_cast<s64>(layout.sizes[0]) * element;
  std::vector<Piece> pieces;
  pieces.reserve(layout.box_bytes() / CHUNK_BYTES);
  for (u64 row = 0; row < layout.box_bytes() / layout.row_bytes(); ++row) {
    Address start = layout.address;
    bool is_inside = true;
    u64 rest = row;
    for (u32 axis = 1; axis < layout.rank; ++axis) {
      const u64 count = divide_up(layout.box[axis], layout.steps[axis]);
      const u64 index = corner[axis] + rest % count * layout.steps[axis];
      rest /= count;
      is_inside &= index < layout.sizes[axis];
      start += index * layout.strides[axis];
    }
    for (u32 along = 0; along < layout.row_bytes(); along += CHUNK_BYTES, shared += CHUNK_BYTES) {
      const s64 at = corner[0] * element + along;
      const s64 bytes = is_inside && at >= 0 ? std::clamp<s64>(length - at, 0, CHUNK_BYTES) : 0;
      pieces.push_back({swizzled(shared, static_cast<u32>(layout.swizzle)), start + at, static_cast<u32>(bytes)});
    }
  }
  return pieces;
}

}  // namespace pmpp::emulator
