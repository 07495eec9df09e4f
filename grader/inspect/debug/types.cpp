#include "inspect/debug/types.h"

#include <algorithm>
#include <bit>

namespace pmpp::inspect {
namespace {

using dwarf::Entry;

constexpr int DEEPEST_TYPE = 12;

bool is_record(const Entry& type) { return type.tag == dwarf::STRUCT || type.tag == dwarf::CLASS; }
bool is_pointer(const Entry& type) { return type.tag == dwarf::POINTER || type.tag == dwarf::REFERENCE; }

std::optional<Format> scalar_format(const Entry& type) {
  constexpr u64 BOOLEAN = 2, FLOAT = 4, SIGNED = 5, SIGNED_CHAR = 6;
  constexpr Format UNSIGNED_FORMATS[] = {Format::U8, Format::U16, Format::U32, Format::U64};
  constexpr Format SIGNED_FORMATS[] = {Format::I8, Format::I16, Format::I32, Format::I64};
  if (is_pointer(type)) return Format::Pointer;
  if (text_in(type, dwarf::NAME) == "__half") return Format::F16;
  if (text_in(type, dwarf::NAME) == "__nv_bfloat16") return Format::Bf16;
  const u64 size = number_in(type, dwarf::BYTE_SIZE);
  if ((type.tag != dwarf::BASE_TYPE && type.tag != dwarf::ENUMERATION) || size > 8 || !std::has_single_bit(size))
    return std::nullopt;
  const u64 encoding = type.tag == dwarf::ENUMERATION ? SIGNED : number_in(type, dwarf::ENCODING);
  if (encoding == BOOLEAN) return Format::Bool;
  if (encoding == FLOAT) return size == 8 ? Format::F64 : size == 4 ? Format::F32 : Format::F16;
  return (encoding == SIGNED || encoding == SIGNED_CHAR ? SIGNED_FORMATS : UNSIGNED_FORMATS)[std::countr_zero(size)];
}

Extents extents_of(const Entry& array) {
  Extents extents;
  for (const Entry* range : array.children) {
    const u64 count = range->find(dwarf::UPPER_BOUND) != nullptr ? number_in(*range, dwarf::UPPER_BOUND) + 1
                                                                 : number_in(*range, dwarf::COUNT);
    if (range->tag == dwarf::SUBRANGE) extents.push_back(count <= INT32_MAX ? static_cast<s64>(count) : 0);
  }
  return extents;
}

u64 elements_of(const Entry& array) {
  u64 count = 1;
  for (const s64 extent : extents_of(array)) count *= extent;
  return count;
}

}  // namespace

u64 number_in(const Entry& entry, dwarf::Attribute attribute) {
  const dwarf::Value* value = entry.find(attribute);
  return value != nullptr ? value->number : 0;
}

std::string text_in(const Entry& entry, dwarf::Attribute attribute) {
  const dwarf::Value* value = entry.find(attribute);
  return value != nullptr ? value->text : "";
}

const Entry* Types::referred(const Entry* entry, dwarf::Attribute attribute) const {
  const auto found = entry != nullptr ? entries_.find(number_in(*entry, attribute)) : entries_.end();
  return found != entries_.end() ? &found->second : nullptr;
}

const Entry* Types::type_of(const Entry* entry) const {
  for (int depth = 0; depth < DEEPEST_TYPE; ++depth) {
    entry = referred(entry, dwarf::TYPE);
    if (entry == nullptr || is_record(*entry) || entry->tag == dwarf::ARRAY || scalar_format(*entry)) return entry;
  }
  return nullptr;
}

u64 Types::bytes_of(const Entry* type, int depth) const {
  if (type == nullptr || depth > DEEPEST_TYPE) return 0;
  if (type->tag == dwarf::ARRAY) return elements_of(*type) * bytes_of(type_of(type), depth + 1);
  return is_pointer(*type) ? sizeof(u64) : number_in(*type, dwarf::BYTE_SIZE);
}

void Types::add_parts(const Entry* type, const Part& whole, int depth, std::vector<Part>& parts) const {
  if (type == nullptr || depth > DEEPEST_TYPE || parts.size() >= MOST_PARTS) return;
  if (const std::optional<Format> format = scalar_format(*type)) {
    parts.push_back({whole.suffix, whole.offset, *format});
  } else if (type->tag == dwarf::ARRAY) {
    const u64 stride = bytes_of(type_of(type), depth);
    const std::size_t before = parts.size();
    for (u64 i = 0; i < std::min<u64>(elements_of(*type), MOST_PARTS) && (i == 0 || parts.size() > before); ++i) {
      add_parts(type_of(type),
                {element_text(whole.suffix, extents_of(*type), static_cast<s64>(i)), whole.offset + i * stride},
                depth + 1, parts);
    }
  } else {
    for (const Entry* member : type->children) {
      const dwarf::Value* location = member->find(dwarf::MEMBER_LOCATION);
      if (location == nullptr || member->find(dwarf::BIT_SIZE) != nullptr) continue;
      // A base class is a member with no name, or with one that nvcc has made up.
      const std::string name = text_in(*member, dwarf::NAME);
      add_parts(type_of(member),
                {name.empty() || name.starts_with("__b_") ? whole.suffix : whole.suffix + "." + name,
                 whole.offset + (location->place ? location->place->offset : location->number)},
                depth + 1, parts);
    }
  }
}

std::vector<Part> Types::parts_of(const Entry& variable) const {
  std::vector<Part> parts;
  add_parts(type_of(&variable), {}, 0, parts);
  return parts;
}

std::optional<Format> Types::only_format(const Entry* type) const {
  std::vector<Part> parts;
  add_parts(type, {}, 0, parts);
  if (parts.empty() || std::ranges::count(parts, parts[0].format, &Part::format) != std::ssize(parts))
    return std::nullopt;
  return parts[0].format;
}

std::optional<ArrayType> Types::as_array(const Entry& variable) const {
  ArrayType array;
  const Entry* type = type_of(&variable);
  for (int depth = 0; type != nullptr && type->tag == dwarf::ARRAY && depth < DEEPEST_TYPE; ++depth) {
    std::ranges::copy(extents_of(*type), std::back_inserter(array.extents));
    type = type_of(type);
  }
  const std::optional<Format> format = only_format(type);
  if (!format) return std::nullopt;
  array.format = *format;
  if (const u64 numbers = bytes_of(type, 0) / size_of(*format); numbers > 1)
    array.extents.push_back(static_cast<s64>(numbers));
  return array;
}

std::optional<Format> Types::pointee_of(const Entry& variable) const {
  const Entry* type = type_of(&variable);
  return type != nullptr && is_pointer(*type) ? only_format(type_of(type)) : std::nullopt;
}

}  // namespace pmpp::inspect
