/// @file
/// What each step of a program does to a value, in the source's terms.
#pragma once

#include "inspect/inspector.h"

namespace pmpp::inspect {

enum class Operation : u8 {
  Other,
  Move,
  Convert,
  Extreme,  ///< a minimum or a maximum
  Add,
  Subtract,
  Multiply,
  MultiplyAdd,
  Divide,
  And,
  Store,
  Shuffle,
  Poll,           ///< a vote, match or reduction of a warp
  LibraryResult,  ///< fetches what a library's function has returned
};

struct Operand {
  Format format = Format::I32;
  std::optional<Reg> reg{};
  u64 literal = 0;
};

inline constexpr std::size_t MOST_OPERANDS = 3;

struct Meaning {
  Operation operation = Operation::Other;
  Format result = Format::I32;
  /// The statement's, on its last step, if they are all plain numbers. For a library's result, the call's arguments.
  std::vector<Operand> operands{};
  std::string name{};  ///< of the instruction or the function
};

/// One for each step.
std::vector<Meaning> meanings_of(const Program& program);

}  // namespace pmpp::inspect
