/// @file
/// The types that PTX instructions and declarations name.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace pmpp::ptx {

enum class Type : std::uint8_t {
  Pred,
  B8,
  B16,
  B32,
  B64,
  U8,
  U16,
  U32,
  U64,
  S8,
  S16,
  S32,
  S64,
  F16,
  F16x2,
  Bf16,
  Bf16x2,
  Tf32,
  F32,
  F64
};

inline constexpr std::array<std::string_view, 20> TYPE_NAMES = {"pred",  "b8",   "b16",    "b32",  "b64", "u8",  "u16",
                                                                "u32",   "u64",  "s8",     "s16",  "s32", "s64", "f16",
                                                                "f16x2", "bf16", "bf16x2", "tf32", "f32", "f64"};

/// The type with this name, which is written without its dot.
constexpr std::optional<Type> parse_type(std::string_view name) {
  for (std::size_t i = 0; i < TYPE_NAMES.size(); ++i) {
    if (TYPE_NAMES[i] == name) return static_cast<Type>(i);
  }
  return std::nullopt;
}

/// In bytes. A predicate counts as four, which is how the machine stores one.
constexpr int size_of(Type type) {
  constexpr std::array<int, 20> SIZES = {4, 1, 2, 4, 8, 1, 2, 4, 8, 1, 2, 4, 8, 2, 4, 2, 4, 4, 4, 8};
  return SIZES[static_cast<std::size_t>(type)];
}

constexpr bool is_signed(Type type) { return type >= Type::S8 && type <= Type::S64; }
constexpr bool is_float(Type type) { return type >= Type::F16; }
constexpr bool is_half(Type type) { return type >= Type::F16 && type <= Type::Bf16x2; }
constexpr bool is_packed(Type type) { return type == Type::F16x2 || type == Type::Bf16x2; }
constexpr bool is_wide(Type type) { return size_of(type) == 8; }

}  // namespace pmpp::ptx
