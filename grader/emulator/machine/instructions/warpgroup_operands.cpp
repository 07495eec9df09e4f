#include "emulator/machine/instructions/warpgroup_operands.h"

#include <fmt/format.h>

#include "emulator/machine/instructions/access.h"
#include "emulator/machine/instructions/waiting.h"
#include "emulator/machine/shared_layout.h"
#include "emulator/machine/undefined.h"

namespace pmpp::emulator {
namespace {

constexpr std::size_t MOST_BYTES = std::size_t{MOST_PRODUCT_COLUMNS} * PRODUCT_DEPTH_BYTES;

/// An operand is made of core matrices, which have eight rows of one chunk each.
struct Descriptor {
  u32 start = 0;
  u32 leading = 0;
  u32 stride = 0;
  u32 width = 0;  ///< of a row of the swizzle

  explicit Descriptor(u64 bits)
      : start(field(bits, 0)), leading(field(bits, 16)), stride(field(bits, 32)), width(WIDTHS[bits >> 62]) {}

  /// Of a line's first or second chunk along k.
  u32 along_k(u32 line, u32 chunk) const {
    return start + line % 8 * width + line / 8 * stride + chunk * (width == CHUNK_BYTES ? leading : CHUNK_BYTES);
  }
  /// Of the chunk that has one k of eight lines.
  u32 across_k(u32 k, u32 eighth) const {
    if (width == CHUNK_BYTES) return start + eighth * stride + k % 8 * width + k / 8 * leading;
    const u32 along = eighth * CHUNK_BYTES;
    return start + along % width + along / width * leading + k % 8 * width + k / 8 * stride;
  }

 private:
  static constexpr std::array<u32, 4> WIDTHS = {CHUNK_BYTES, 128, 64, 32};
  static u32 field(u64 bits, int shift) { return (bits >> shift & 0x3fff) * CHUNK_BYTES; }
};

PMPP_VECTORISED void widen(Type type, const u8* bytes, int count, float* values) {
  const auto* halves = reinterpret_cast<const u16*>(bytes);
  if (type == Type::F16) {
    for (int i = 0; i < count; ++i) values[i] = half_to_float(halves[i]);
  } else if (type == Type::Bf16) {
    for (int i = 0; i < count; ++i) values[i] = bf16_to_float(halves[i]);
  } else {
    const Fragment form{.type = type};
    for (int i = 0; i < count; ++i)
      values[i] =
          static_cast<float>(form.decode(type == Type::Tf32 ? reinterpret_cast<const u32*>(bytes)[i] : bytes[i]));
  }
}

void note_undefined(Warp& warp, const Instruction& instruction, const Region& array, std::span<const u32> offsets,
                    bool is_transposed, Factor& factor) {
  constexpr std::array<ByteState, CHUNK_BYTES> SOUND = [] {
    std::array<ByteState, CHUNK_BYTES> states{};
    states.fill(DEFINED);
    return states;
  }();
  for (u32 i = 0; i < offsets.size(); ++i) {
    const ByteState* states = array.states() + offsets[i];
    if (std::memcmp(states, SOUND.data(), CHUNK_BYTES) == 0) continue;
    for (u32 byte = 0; byte < CHUNK_BYTES; ++byte) {
      const u32 line = is_transposed ? (i * CHUNK_BYTES + byte) / 2 % factor.lines : i / 2;
      if (states[byte] == DEFINED || factor.origins[line] != 0) continue;
      factor.is_spoilt = true;
      factor.origins[line] = states[byte] != UNWRITTEN
                                 ? states[byte]
                                 : make_origin(warp, instruction, 0, Origin::Cause::Load, &array, offsets[i] + byte);
    }
  }
}

}  // namespace

void read_described(Warp& warp, const Instruction& instruction, u64 descriptor, int first, bool is_transposed,
                    const Signal& done, Factor& factor) {
  if ((descriptor >> 49 & 7) != 0)
    refuse_async(warp, 0, instruction, Fault::Kind::Unsupported, "a descriptor of wgmma with a base offset");
  const Descriptor described(descriptor);
  const Region* array = nearest_shared_array(warp, SHARED_WINDOW + described.start);
  if (array == nullptr || !array->holds(SHARED_WINDOW + described.start, 1))
    refuse_async(warp, 0, instruction, Fault::Kind::StrayAsync,
                 "gives wgmma a descriptor that starts in no shared array");

  std::array<u32, MOST_BYTES / CHUNK_BYTES> room;
  const std::span offsets(room.data(), std::size_t{2} * factor.lines);
  alignas(32) std::array<u8, MOST_BYTES> bytes;
  const u32 eighths = factor.lines / 8;
  for (u32 i = 0; i < offsets.size(); ++i) {
    const u32 plain = is_transposed ? described.across_k(i / eighths, first / 8 + i % eighths)
                                    : described.along_k(first + i / 2, i % 2);
    const u64 address = SHARED_WINDOW + swizzled(plain, described.width);
    if (!array->holds(address, CHUNK_BYTES)) {
      refuse_async(warp, 0, instruction, Fault::Kind::StrayAsync,
                   fmt::format("has wgmma read byte {} of {}, which has {}", static_cast<s64>(address - array->base),
                               array->name, array->size));
    }
    offsets[i] = static_cast<u32>(address - array->base);
    std::memcpy(&bytes[std::size_t{i} * CHUNK_BYTES], array->data.get() + offsets[i], CHUNK_BYTES);
  }
  if (array->undefined != 0) note_undefined(warp, instruction, *array, offsets, is_transposed, factor);
  announce({warp, 0, instruction, *array, offsets, false, static_cast<u8>(ptx::size_of(factor.type)),
            static_cast<u8>(described.width), done});

  const int depth = factor.depth();
  if (is_transposed) return widen(factor.type, bytes.data(), factor.lines * depth, factor.values.data());
  std::array<float, MOST_BYTES> by_lines;
  widen(factor.type, bytes.data(), factor.lines * depth, by_lines.data());
  for (int k = 0; k < depth; ++k) {
    for (int line = 0; line < factor.lines; ++line) factor.values[k * factor.lines + line] = by_lines[line * depth + k];
  }
}

void read_held(Warp& warp, const Instruction& instruction, std::span<const Reg> regs, Factor& factor) {
  const Fragment form{.type = factor.type};
  const int run = form.per_register();
  for (int reg = 0; reg < std::ssize(regs); ++reg) {
    for (int lane = 0; lane < WARP_SIZE; ++lane) {
      const Datum word = read_register(warp, instruction, regs[reg], lane);
      const int row = lane / 4 + reg % 2 * 8;
      for (int i = 0; i < run; ++i) {
        const int k = (lane % 4 + reg / 2 * 4) * run + i;
        factor.values[k * PRODUCT_ROWS + row] = static_cast<float>(form.decode(word.value >> 32 / run * i));
      }
      if (word.undefined_bits == 0) continue;
      factor.origins[row] = word.origin;
      factor.is_spoilt = true;
    }
  }
}

}  // namespace pmpp::emulator
