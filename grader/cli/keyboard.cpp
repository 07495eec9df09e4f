#include "cli/keyboard.h"

#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

namespace pmpp::cli {
namespace {

/// Those that stop or end the process without unwinding. Ctrl-C and its like become an exception instead.
constexpr std::array ABRUPT_SIGNALS = {SIGTSTP, SIGQUIT, SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};

// Signal handlers read these.
termios usual_settings;
termios key_settings;
std::array<struct sigaction, NSIG> usual_actions;

/// A job in the background must leave the terminal to the shell.
void apply_settings(const termios& settings) {
  const pid_t foreground = tcgetpgrp(STDIN_FILENO);
  if (foreground < 0 || foreground == getpgrp()) tcsetattr(STDIN_FILENO, TCSANOW, &settings);
}

void on_continue(int) {
  const int cause = errno;
  apply_settings(key_settings);
  errno = cause;
}

/// Lets the signal do what it would have done, with the terminal as it was.
void on_abrupt_signal(int signal) {
  const int cause = errno;
  apply_settings(usual_settings);
  struct sigaction ours = {};
  sigaction(signal, &usual_actions[signal], &ours);
  raise(signal);
  sigaction(signal, &ours, nullptr);
  apply_settings(key_settings);
  errno = cause;
}

void handle_signal(int signal, void (*handler)(int)) {
  struct sigaction action = {};
  action.sa_handler = handler;
  action.sa_flags = SA_NODEFER | SA_RESTART;
  sigaction(signal, &action, &usual_actions[signal]);
}

}  // namespace

Keyboard::Keyboard() : is_terminal_(tcgetattr(STDIN_FILENO, &usual_settings) == 0) {
  if (!is_terminal_) return;
  key_settings = usual_settings;
  key_settings.c_lflag &= ~(ICANON | ECHO);
  key_settings.c_cc[VMIN] = 1;
  key_settings.c_cc[VTIME] = 0;
  for (const int signal : ABRUPT_SIGNALS) handle_signal(signal, on_abrupt_signal);
  handle_signal(SIGCONT, on_continue);
  apply_settings(key_settings);
}

Keyboard::~Keyboard() {
  if (!is_terminal_) return;
  sigaction(SIGCONT, &usual_actions[SIGCONT], nullptr);
  apply_settings(usual_settings);
  for (const int signal : ABRUPT_SIGNALS) sigaction(signal, &usual_actions[signal], nullptr);
}

std::optional<char> Keyboard::wait_for_key(std::chrono::milliseconds patience) {
  pollfd input{has_ended_ ? -1 : STDIN_FILENO, POLLIN, 0};
  if (poll(&input, 1, static_cast<int>(patience.count())) <= 0) return std::nullopt;
  std::array<char, 16> bytes{};
  if (const ssize_t got = read(STDIN_FILENO, bytes.data(), 1); got <= 0) {
    has_ended_ = got == 0 || (errno != EINTR && errno != EAGAIN);
    return has_ended_ && is_terminal_ ? std::optional(CTRL_D) : std::nullopt;
  }
  // An arrow or a function key sends Escape and then letters, which are not commands.
  if (bytes[0] == '\x1b' && poll(&input, 1, 0) > 0 && read(STDIN_FILENO, bytes.data(), bytes.size()) >= 0)
    return std::nullopt;
  return bytes[0];
}

}  // namespace pmpp::cli
