#include "emulator/ptx/lexer.h"

#include <fmt/format.h>

#include <algorithm>

namespace pmpp::ptx {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool in_word(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || c == '.';
}

std::size_t word_length(std::string_view text) {
  std::size_t length = 1;
  while (length < text.size()) {
    if (in_word(text[length])) {
      ++length;
    } else if (text.substr(length, 2) == "::") {
      length += 2;
    } else {
      break;
    }
  }
  return length;
}

std::size_t number_length(std::string_view text) {
  const std::size_t length = word_length(text);
  const bool decimal = text.substr(0, length - 1).find_first_not_of("0123456789.") == std::string_view::npos;
  const bool ends_in_e = text[length - 1] == 'e' || text[length - 1] == 'E';
  const bool sign_follows = length < text.size() && (text[length] == '+' || text[length] == '-');
  return decimal && ends_in_e && sign_follows ? length + word_length(text.substr(length)) : length;
}

}  // namespace

Lexer::Lexer(std::string_view text) : rest_(text) { scan(); }

Token Lexer::next() {
  const Token token = token_;
  if (token.kind == Token::Kind::End) fail("the text ends too early");
  scan();
  return token;
}

bool Lexer::accept(std::string_view text) {
  if (token_.text != text) return false;
  scan();
  return true;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) fail(fmt::format("expected '{}'", text));
}

Token Lexer::expect(Token::Kind kind, std::string_view what) {
  if (token_.kind != kind) fail(fmt::format("expected {}", what));
  return next();
}

void Lexer::fail(std::string_view problem) const {
  throw SyntaxError(fmt::format("PTX line {}: {}, at '{}'", token_.line, problem, token_.text.substr(0, 40)));
}

void Lexer::skip_blanks() {
  for (;;) {
    std::size_t length = rest_.find_first_not_of(" \t\r\n\f\v");
    if (rest_.starts_with("//")) {
      length = rest_.find('\n');
    } else if (rest_.starts_with("/*")) {
      length = rest_.find("*/", 2);
      if (length == std::string_view::npos) fail("a comment never ends");
      length += 2;
    }
    const std::string_view skipped = rest_.substr(0, length);
    if (skipped.empty()) return;
    token_.line += static_cast<int>(std::ranges::count(skipped, '\n'));
    rest_.remove_prefix(skipped.size());
  }
}

void Lexer::scan() {
  skip_blanks();
  std::size_t length = 1;
  if (rest_.empty()) {
    token_.kind = Token::Kind::End;
    length = 0;
  } else if (is_digit(rest_[0])) {
    token_.kind = Token::Kind::Number;
    length = number_length(rest_);
  } else if (in_word(rest_[0]) || rest_[0] == '%') {
    token_.kind = Token::Kind::Word;
    length = word_length(rest_);
  } else if (rest_[0] == '"') {
    token_.kind = Token::Kind::String;
    while (length < rest_.size() && rest_[length] != '"') length += rest_[length] == '\\' ? 2 : 1;
    if (++length > rest_.size()) fail("a string never ends");
  } else {
    token_.kind = Token::Kind::Punctuation;
  }
  token_.text = rest_.substr(0, length);
  rest_.remove_prefix(length);
}

}  // namespace pmpp::ptx
