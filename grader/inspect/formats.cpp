#include "inspect/formats.h"

#include <fmt/format.h>

#include "base/narrow_float.h"

namespace pmpp::inspect {
namespace {

struct FormatFacts {
  std::string_view name;
  int size;
  bool is_signed = false;
};

constexpr FormatFacts FORMATS[] = {{"bool", 1}, {"u8", 1},        {"i8", 1, true}, {"u16", 2},       {"i16", 2, true},
                                   {"u32", 4},  {"i32", 4, true}, {"u64", 8},      {"i64", 8, true}, {"f16", 2},
                                   {"bf16", 2}, {"f32", 4},       {"f64", 8},      {"pointer", 8}};

const FormatFacts& facts_of(Format format) { return FORMATS[static_cast<int>(format)]; }

u64 widened(Format format, u64 bits) {
  const int spare = 64 - 8 * size_of(format);
  return facts_of(format).is_signed ? static_cast<u64>(static_cast<s64>(bits << spare) >> spare)
                                    : bits << spare >> spare;
}

}  // namespace

int size_of(Format format) { return facts_of(format).size; }

std::string_view name_of(Format format) { return facts_of(format).name; }

bool is_float(Format format) { return format >= Format::F16 && format <= Format::F64; }

Format format_of(ptx::Type type) {
  switch (type) {
    case ptx::Type::F16: return Format::F16;
    case ptx::Type::Bf16: return Format::Bf16;
    case ptx::Type::Tf32:
    case ptx::Type::F32: return Format::F32;
    case ptx::Type::F64: return Format::F64;
    case ptx::Type::S8: return Format::I8;
    case ptx::Type::S16: return Format::I16;
    default: break;
  }
  const int size = ptx::size_of(type);
  return size == 1 ? Format::U8 : size == 2 ? Format::U16 : size == 4 ? Format::I32 : Format::I64;
}

double number_of(Format format, u64 bits) {
  switch (format) {
    case Format::F16: return half_to_float(static_cast<u16>(bits));
    case Format::Bf16: return bf16_to_float(static_cast<u16>(bits));
    case Format::F32: return std::bit_cast<float>(static_cast<u32>(bits));
    case Format::F64: return std::bit_cast<double>(bits);
    default: bits = widened(format, bits);
  }
  return facts_of(format).is_signed ? static_cast<double>(static_cast<s64>(bits)) : static_cast<double>(bits);
}

std::string number_text(Format format, u64 bits) {
  if (is_float(format)) {
    const double value = number_of(format, bits);
    return std::isnan(value) ? "nan" : fmt::format("{:.{}g}", value, size_of(format) == 2 ? 4 : 7);
  }
  bits = widened(format, bits);
  if (format == Format::Bool && bits <= 1) return bits != 0 ? "true" : "false";
  return facts_of(format).is_signed ? std::to_string(static_cast<s64>(bits)) : std::to_string(bits);
}

std::string element_text(const std::string& array, const Extents& extents, s64 index) {
  std::string inner;
  for (std::size_t axis = extents.size(); axis > 1 && index >= 0 && extents[axis - 1] > 0; index /= extents[--axis])
    inner.insert(0, fmt::format("[{}]", index % extents[axis - 1]));
  return fmt::format("{}[{}]{}", array, index, inner);
}

}  // namespace pmpp::inspect
