/// @file
/// Reads PTX text.
#pragma once

#include "emulator/ptx/lexer.h"
#include "emulator/ptx/syntax.h"

namespace pmpp::ptx {

inline constexpr std::size_t MAX_TEXT_BYTES = std::size_t{256} << 20;
inline constexpr std::int64_t MAX_VARIABLE_BYTES = std::int64_t{1} << 31;

/// Throws SyntaxError for text that is malformed or beyond a limit.
Module parse(std::string_view text);

}  // namespace pmpp::ptx
