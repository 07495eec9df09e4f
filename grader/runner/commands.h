/// @file
/// What the judge tells the runner. The runner answers each command, and its own start, with a Call::Done whose first
/// word is a Status, whose second is a result, and whose payload is a message.
#pragma once

#include <array>
#include <cstdint>

namespace pmpp::runner {

enum class Action : std::uint64_t {
  Solve,     ///< the arguments. On a GPU, the message is the last error that `solve` left unread.
  Time,      ///< the arguments -> the nanoseconds that `solve` took on the GPU
  Allocate,  ///< bytes -> address
  Free,      ///< address
  Fill,      ///< address, bytes, value
  Upload,    ///< address, bytes; those bytes follow the command
  Download,  ///< address, bytes; those bytes come before the answer
};

enum class Status : std::uint8_t { Fine, Failed, OutOfMemory };

inline constexpr std::size_t MAX_ARGUMENTS = 32;

struct Instruction {
  Action action = Action::Solve;
  std::array<std::uint64_t, MAX_ARGUMENTS> words{};
};

}  // namespace pmpp::runner
