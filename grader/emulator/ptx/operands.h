/// @file
/// Reads the operands of instructions and the values of initialisers.
#pragma once

#include "emulator/ptx/lexer.h"
#include "emulator/ptx/syntax.h"

namespace pmpp::ptx {

/// How deeply braces, brackets and parentheses may nest.
inline constexpr int MAX_NESTING = 256;

Operand parse_operand(Lexer& lexer, int depth = 0);

/// A whole number from 0 to `most`.
std::int64_t parse_count(Lexer& lexer, std::int64_t most);

/// Appends what follows an `=`, flattening its braces.
void parse_initials(Lexer& lexer, std::vector<Initial>& initials, int depth = 0);

}  // namespace pmpp::ptx
