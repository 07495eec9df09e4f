#include "base/errors.h"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <system_error>

namespace pmpp {
namespace {

std::atomic<int> received_signal = 0;

}  // namespace

void throw_system_error(const std::string& doing) {
  throw SetupError("cannot " + doing + ": " + std::generic_category().message(errno));
}

void catch_interrupts() {
  // Both of these are inherited. With SIGCHLD ignored, a child is reaped before its status can be read, and with
  // SIGSEGV blocked, a runner dies when it touches managed memory.
  std::signal(SIGCHLD, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  struct sigaction action = {};
  action.sa_handler = [](int signal) { received_signal = signal; };
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction before = {};
    sigaction(signal, nullptr, &before);
    // Under nohup a hang-up must stay ignored.
    if (signal != SIGHUP || before.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
}

void forget_interrupt() { received_signal = 0; }

void throw_if_interrupted() {
  if (const int signal = received_signal.load(std::memory_order_relaxed)) throw Interrupted{signal};
}

}  // namespace pmpp
