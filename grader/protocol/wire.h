/// @file
/// How a call crosses the socket. The user's process sends a CallLabel and the Call. It then does what each ToHost
/// says until one is Answered, which the CallResult follows.
#pragma once

#include "protocol/channel.h"
#include "protocol/driver.h"

namespace pmpp {

struct CallLabel {
  std::array<char, 48> function{};
  CallSite site{};
  u32 device = 0;
};

namespace to_host {

/// The host sends these bytes of its own.
struct Read {
  Rows rows;
};

/// The bytes follow.
struct Write {
  Rows rows;
};

struct Move {
  Rows from;
  Address to = 0;
  u64 to_pitch = 0;
};

struct Print {
  std::string_view bytes;
};

struct Answered {
  cudaError_t error = cudaSuccess;
};

}  // namespace to_host

using ToHost = std::variant<to_host::Read, to_host::Write, to_host::Move, Guard, to_host::Print, to_host::Answered>;

/// Sent by itself, to have the runner call `solve`.
struct SolveArguments {
  static constexpr std::size_t MOST = 32;

  std::array<u64, MOST> words{};
  /// The arrays that lie in pinned memory. For this call the runner maps them, under guard. The rest are empty.
  std::array<Span, MOST> pinned{};
};

}  // namespace pmpp
