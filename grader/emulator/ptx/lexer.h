/// @file
/// Splits PTX into tokens.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace pmpp::ptx {

/// Text that is not PTX, or is beyond a stated limit. The message names the line.
struct SyntaxError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Token {
  /// A word runs through its dots, so `ld.global.f32`, `%tid.x` and `.align` are one token each.
  enum class Kind : std::uint8_t { End, Word, Number, String, Punctuation };
  Kind kind = Kind::End;
  std::string_view text;
  int line = 1;
};

class Lexer {
 public:
  explicit Lexer(std::string_view text);

  const Token& peek() const { return token_; }
  Token next();
  /// Moves past the next token if it has this text.
  bool accept(std::string_view text);
  void expect(std::string_view text);
  Token expect(Token::Kind kind, std::string_view what);
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  void skip_blanks();
  void scan();

  std::string_view rest_;
  Token token_;
};

}  // namespace pmpp::ptx
