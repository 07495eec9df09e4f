#include "inspect/flow/mishaps.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace pmpp::inspect {
namespace {

using Kind = Mishap::Kind;

/// An infinity from finite numbers, or a NaN from what is none.
bool makes_a_non_number(const Meaning& meaning, const OperandValues& operands, double result) {
  if (std::isfinite(result)) return false;
  for (std::size_t i = 0; i < meaning.operands.size(); ++i) {
    const double operand = number_of(meaning.operands[i].format, operands[i]);
    if (std::isnan(result) ? std::isnan(operand) : !std::isfinite(operand)) return false;
  }
  return meaning.operation != Operation::Move && meaning.operation != Operation::Store;
}

/// What an operation on `int`s would give if they were wider.
std::optional<s64> exact_result(Operation operation, const OperandValues& operands) {
  const s64 a = static_cast<s32>(operands[0]), b = static_cast<s32>(operands[1]), c = static_cast<s32>(operands[2]);
  switch (operation) {
    case Operation::Add: return a + b;
    case Operation::Subtract: return a - b;
    case Operation::Multiply: return a * b;
    case Operation::MultiplyAdd: return a * b + c;
    default: return std::nullopt;
  }
}

/// How many bytes an operation keeps of its first operand, if it cuts that short.
int bytes_kept(const Meaning& meaning, const OperandValues& operands) {
  if (meaning.operation == Operation::And) return operands[1] == 0xff ? 1 : 0;
  const bool cuts = meaning.operation == Operation::Convert || meaning.operation == Operation::Store;
  return cuts && size_of(meaning.result) < 4 ? size_of(meaning.result) : 0;
}

/// A byte lies in a register of 16 bits.
s64 narrow_operand(const Meaning& meaning, u64 bits) {
  return size_of(meaning.operands[0].format) < 4 ? static_cast<s16>(bits) : static_cast<s32>(bits);
}

}  // namespace

Kind mishap_in(const Meaning& meaning, const OperandValues& operands, u64 result, bool is_sum) {
  const Format from = meaning.operands[0].format;
  const bool converts = meaning.operation == Operation::Convert;
  const auto is_changed = [&] {
    return std::abs(number_of(from, operands[0]) - number_of(meaning.result, result)) > 0;
  };
  if (is_float(meaning.result)) {
    if (makes_a_non_number(meaning, operands, number_of(meaning.result, result))) return Kind::NotFinite;
    return converts && size_of(meaning.result) == 2 && is_changed() ? Kind::Rounding : Kind::None;
  }
  if (is_float(from)) return converts && is_changed() ? Kind::Fraction : Kind::None;
  if (const int bytes = bytes_kept(meaning, operands); bytes != 0 && is_sum) {
    const s64 value = narrow_operand(meaning, operands[0]);
    return value >= (1 << 8 * bytes) || value < -(1 << (8 * bytes - 1)) ? Kind::TooNarrow : Kind::None;
  }
  if (meaning.operation == Operation::Divide) {
    const double divisor = number_of(from, operands[1]);
    return divisor != 0 && std::fmod(number_of(from, operands[0]), divisor) != 0 ? Kind::Remainder : Kind::None;
  }
  const std::optional<s64> exact = exact_result(meaning.operation, operands);
  return meaning.result == Format::I32 && exact && *exact != static_cast<s32>(result) ? Kind::Overflow : Kind::None;
}

std::string operation_text(const Mishap& mishap) {
  const Meaning& meaning = *mishap.meaning;
  if (mishap.kind == Kind::TooNarrow) {
    return fmt::format("{} is cut to {} bits", narrow_operand(meaning, mishap.operands[0]),
                       8 * bytes_kept(meaning, mishap.operands));
  }
  std::vector<std::string> words;
  words.reserve(meaning.operands.size());
  for (std::size_t i = 0; i < meaning.operands.size(); ++i)
    words.push_back(number_text(meaning.operands[i].format, mishap.operands[i]));
  const std::string gives = " gives " + number_text(meaning.result, mishap.result);
  if (meaning.name == "rcp") return "1 / " + words[0] + gives;
  switch (meaning.operation) {
    case Operation::Convert: return "converting " + words[0] + gives;
    case Operation::Add: return fmt::format("{}{}", fmt::join(words, " + "), gives);
    case Operation::Subtract: return fmt::format("{}{}", fmt::join(words, " - "), gives);
    case Operation::Multiply: return fmt::format("{}{}", fmt::join(words, " * "), gives);
    case Operation::Divide: return fmt::format("{}{}", fmt::join(words, " / "), gives);
    case Operation::MultiplyAdd: return fmt::format("{} * {} + {}{}", words[0], words.at(1), words.at(2), gives);
    default: return fmt::format("{}({}){}", meaning.name, fmt::join(words, ", "), gives);
  }
}

}  // namespace pmpp::inspect
