/// @file
/// The types that PTX instructions and declarations name.
#pragma once

#include <algorithm>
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
  F64,
  E4m3,
  E5m2
};

/// What a type's bits stand for.
enum class Meaning : std::uint8_t { Truth, Bits, Unsigned, Signed, Float };

struct TypeFacts {
  Type type;
  std::string_view name;  ///< without its dot
  Meaning meaning;
  int size;  ///< in bytes. A predicate counts as four, which is how the machine stores one.
};

inline constexpr TypeFacts TYPES[] = {
    {Type::Pred, "pred", Meaning::Truth, 4},     {Type::B8, "b8", Meaning::Bits, 1},
    {Type::B16, "b16", Meaning::Bits, 2},        {Type::B32, "b32", Meaning::Bits, 4},
    {Type::B64, "b64", Meaning::Bits, 8},        {Type::U8, "u8", Meaning::Unsigned, 1},
    {Type::U16, "u16", Meaning::Unsigned, 2},    {Type::U32, "u32", Meaning::Unsigned, 4},
    {Type::U64, "u64", Meaning::Unsigned, 8},    {Type::S8, "s8", Meaning::Signed, 1},
    {Type::S16, "s16", Meaning::Signed, 2},      {Type::S32, "s32", Meaning::Signed, 4},
    {Type::S64, "s64", Meaning::Signed, 8},      {Type::F16, "f16", Meaning::Float, 2},
    {Type::F16x2, "f16x2", Meaning::Float, 4},   {Type::Bf16, "bf16", Meaning::Float, 2},
    {Type::Bf16x2, "bf16x2", Meaning::Float, 4}, {Type::Tf32, "tf32", Meaning::Float, 4},
    {Type::F32, "f32", Meaning::Float, 4},       {Type::F64, "f64", Meaning::Float, 8},
    {Type::E4m3, "e4m3", Meaning::Float, 1},     {Type::E5m2, "e5m2", Meaning::Float, 1},
};

/// The rows of TYPES, each in its type's own slot.
inline constexpr auto FACTS_BY_TYPE = [] {
  std::array<TypeFacts, std::size(TYPES)> slots{};
  for (const TypeFacts& facts : TYPES) slots.at(static_cast<std::size_t>(facts.type)) = facts;
  return slots;
}();

constexpr const TypeFacts& facts_of(Type type) { return FACTS_BY_TYPE[static_cast<std::size_t>(type)]; }

/// The type with this name, which is written without its dot.
constexpr std::optional<Type> parse_type(std::string_view name) {
  const TypeFacts* facts = std::ranges::find(TYPES, name, &TypeFacts::name);
  return facts != std::end(TYPES) ? std::optional(facts->type) : std::nullopt;
}

/// The type of bits or integers that has this many bytes.
constexpr std::optional<Type> find_type(Meaning meaning, int size) {
  for (const TypeFacts& facts : TYPES) {
    if (facts.meaning == meaning && facts.size == size) return facts.type;
  }
  return std::nullopt;
}

constexpr int size_of(Type type) { return facts_of(type).size; }
constexpr bool is_signed(Type type) { return facts_of(type).meaning == Meaning::Signed; }
constexpr bool is_float(Type type) { return facts_of(type).meaning == Meaning::Float; }
constexpr bool is_packed(Type type) { return type == Type::F16x2 || type == Type::Bf16x2; }
constexpr bool is_half(Type type) { return type == Type::F16 || type == Type::Bf16 || is_packed(type); }
constexpr bool is_wide(Type type) { return size_of(type) == 8; }

}  // namespace pmpp::ptx
