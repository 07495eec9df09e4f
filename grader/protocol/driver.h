/// @file
/// A device, emulated or real, as the CUDA runtime sees it.
#pragma once

#include <optional>
#include <string>

#include "protocol/calls.h"

namespace pmpp {

/// Asks the host to make a mapping fault when it is touched, or to stop that.
struct Guard {
  Span span{};
  Protection protection = Protection::Open;
};

/// What a Driver may do to the process that is calling it.
class Host {
 public:
  virtual ~Host() = default;
  virtual void read(const Rows& from, u8* to, u64 to_pitch) = 0;
  virtual void write(const Rows& to, const u8* from, u64 from_pitch) = 0;
  /// Both sides are the host's own.
  virtual void copy(const call::Copy& copy) = 0;
  virtual void guard(const Guard& guard) = 0;
  /// Shows what kernels have printed.
  virtual void print(std::string_view text) = 0;
};

struct Caller {
  Host& host;
  std::string function{};  ///< of the runtime, for messages
  CallSite site{};
  u32 device = 0;  ///< the calling thread's current one
};

struct Answer {
  cudaError_t error = cudaSuccess;
  CallResult result{};  ///< of the call's `Result` type, if it succeeded
};

/// Why a device will serve no more calls.
enum class Halt : u8 { Error, Unsupported, OutOfBudget };

class Driver {
 public:
  virtual ~Driver() = default;

  /// A call that a GPU would refuse gets that GPU's error.
  virtual Answer carry_out(const Call& call, const Caller& caller) = 0;
  virtual std::optional<Halt> halted() const = 0;

  /// These reach bytes of one live allocation behind the program's back: they are no work, and no check sees them.
  /// `peek` sees what all the work that has been queued leaves there.
  virtual void peek(const Span& span, u8* to) = 0;
  virtual void poke(const Span& span, const u8* from) = 0;
};

/// Carries out a call whose type is known, and gives its result unless it fails.
template <class Kind>
std::optional<typename Kind::Result> ask(Driver& driver, const Kind& call, const Caller& caller) {
  const Answer answer = driver.carry_out(call, caller);
  const auto* result = std::get_if<typename Kind::Result>(&answer.result);
  return answer.error == cudaSuccess && result != nullptr ? std::optional(*result) : std::nullopt;
}

}  // namespace pmpp
