/// @file
/// Single keys from standard input, without Enter.
#pragma once

#include <chrono>
#include <optional>

namespace pmpp::cli {

/// While it lives, a terminal on standard input passes on each key at once and does not echo it. The terminal's
/// settings are put back when it dies, when a signal ends the process, and for as long as Ctrl-Z stops it.
/// Only one may live at a time.
class Keyboard {
 public:
  Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;
  ~Keyboard();

  /// The next key, if one comes in time. A terminal that has gone gives Ctrl-D, and a file that has ended nothing.
  std::optional<char> wait_for_key(std::chrono::milliseconds patience);

  static constexpr char CTRL_D = 4;

 private:
  bool is_terminal_ = false;
  bool has_ended_ = false;
};

}  // namespace pmpp::cli
