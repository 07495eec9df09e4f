/// @file
/// The two ways in which the grader stops without a verdict.
#pragma once

#include <stdexcept>

namespace pmpp {

/// Wrong usage or a broken set-up. It is never the submission's fault. The message names the cause and the cure.
struct SetupError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws a SetupError that ends with the system's words for `errno`.
[[noreturn]] void throw_system_error(const std::string& doing);

/// Ctrl-C or a like signal arrived. Unwinding ends every child process and removes every temporary file.
struct Interrupted {
  int signal = 0;
};

/// From now on, SIGINT, SIGTERM, SIGHUP and SIGPIPE only make `throw_if_interrupted` throw.
void catch_interrupts();
void throw_if_interrupted();
/// Lets the work that sums up what was interrupted go on. Its caller throws Interrupted again afterwards.
void forget_interrupt();

}  // namespace pmpp
