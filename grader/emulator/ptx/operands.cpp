#include "emulator/ptx/operands.h"

#include <fmt/format.h>

#include <bit>
#include <charconv>

namespace pmpp::ptx {
namespace {

using Kind = Operand::Kind;

template <class T, class... Base>
T convert(const Lexer& lexer, std::string_view digits, Base... base) {
  T value{};
  const char* last = std::to_address(digits.end());
  const auto [end, error] = std::from_chars(std::to_address(digits.begin()), last, value, base...);
  if (error != std::errc() || end != last) lexer.fail("not a number that fits 64 bits");
  return value;
}

Operand parse_number(Lexer& lexer) {
  if (lexer.peek().kind != Token::Kind::Number) lexer.fail("expected an operand");
  std::string_view text = lexer.peek().text;
  if (text.ends_with('U')) text.remove_suffix(1);
  const int prefix = text.size() > 2 && text[0] == '0' ? text[1] | 0x20 : 0;
  Operand number;
  std::uint64_t bits = 0;
  if (prefix == 'f' || prefix == 'd' || prefix == 'x' || prefix == 'b') {
    bits = convert<std::uint64_t>(lexer, text.substr(2), prefix == 'b' ? 2 : 16);
    if (prefix == 'f') number.kind = Kind::Float32;
    if (prefix == 'd') number.kind = Kind::Float64;
  } else if (text.find_first_of(".eE") != std::string_view::npos) {
    bits = std::bit_cast<std::uint64_t>(convert<double>(lexer, text));
    number.kind = Kind::Float64;
  } else {
    bits = convert<std::uint64_t>(lexer, text, text.starts_with('0') ? 8 : 10);
  }
  number.value = static_cast<std::int64_t>(bits);
  lexer.next();
  return number;
}

Operand parse_signed_number(Lexer& lexer) {
  const bool minus = lexer.accept("-");
  const bool complement = lexer.accept("~");
  Operand number = parse_number(lexer);
  auto bits = static_cast<std::uint64_t>(number.value);
  if (complement) bits = ~bits;
  if (minus && number.kind == Kind::Integer) bits = -bits;
  if (minus && number.kind == Kind::Float32) bits ^= 1ULL << 31;
  if (minus && number.kind == Kind::Float64) bits ^= 1ULL << 63;
  number.value = static_cast<std::int64_t>(bits);
  return number;
}

/// Adds any `+4`, `+-4` and `-4` that follow.
void add_offsets(Lexer& lexer, Operand& operand) {
  while (lexer.accept("+") || lexer.peek().text == "-") {
    const auto offset = static_cast<std::uint64_t>(parse_signed_number(lexer).value);
    operand.value = static_cast<std::int64_t>(static_cast<std::uint64_t>(operand.value) + offset);
  }
}

Operand parse_term(Lexer& lexer) {
  Operand term;
  term.negated = lexer.accept("!");
  if (lexer.peek().kind == Token::Kind::Word) {
    term.kind = Kind::Name;
    term.name = lexer.next().text;
  } else {
    if (term.negated) lexer.fail("expected a predicate");
    term = parse_signed_number(lexer);
  }
  add_offsets(lexer, term);
  return term;
}

Operand parse_items(Lexer& lexer, Kind kind, std::string_view closing, int depth) {
  Operand list;
  list.kind = kind;
  if (lexer.accept(closing)) return list;
  do {
    list.items.push_back(parse_operand(lexer, depth + 1));
  } while (lexer.accept(","));
  lexer.expect(closing);
  return list;
}

/// `name`, `generic(name)+4` or a number.
Operand parse_initial_value(Lexer& lexer) {
  Operand value = parse_term(lexer);
  if (value.name == "generic" && lexer.accept("(")) {
    value = parse_term(lexer);
    lexer.expect(")");
    add_offsets(lexer, value);
  }
  return value;
}

void check_depth(const Lexer& lexer, int depth) {
  if (depth > MAX_NESTING) lexer.fail(fmt::format("brackets nest more than {} deep", MAX_NESTING));
}

}  // namespace

Operand parse_operand(Lexer& lexer, int depth) {
  check_depth(lexer, depth);
  if (lexer.accept("[")) return parse_items(lexer, Kind::Address, "]", depth);
  if (lexer.accept("(")) return parse_items(lexer, Kind::List, ")", depth);
  Operand first = lexer.accept("{") ? parse_items(lexer, Kind::List, "}", depth) : parse_term(lexer);
  if (!lexer.accept("|")) return first;
  Operand pair;
  pair.kind = Kind::Pair;
  pair.items.push_back(std::move(first));
  pair.items.push_back(parse_term(lexer));
  return pair;
}

std::int64_t parse_count(Lexer& lexer, std::int64_t most) {
  const Operand number = parse_number(lexer);
  if (number.kind != Kind::Integer || number.value < 0 || number.value > most) {
    lexer.fail(fmt::format("expected a whole number up to {}", most));
  }
  return number.value;
}

void parse_initials(Lexer& lexer, std::vector<Initial>& initials, int depth) {
  check_depth(lexer, depth);
  if (lexer.accept("{")) {
    if (lexer.accept("}")) return;
    do {
      parse_initials(lexer, initials, depth + 1);
    } while (lexer.accept(","));
    lexer.expect("}");
    return;
  }
  Initial initial{.value = parse_initial_value(lexer)};
  // `0xFF00(name)` picks one byte of an address, which is how a packed struct holds a pointer.
  if (initial.value.kind == Kind::Integer && initial.value.value != 0 && lexer.accept("(")) {
    initial.byte = std::countr_zero(static_cast<std::uint64_t>(initial.value.value)) / 8;
    initial.value = parse_initial_value(lexer);
    lexer.expect(")");
  }
  initials.push_back(std::move(initial));
}

}  // namespace pmpp::ptx
