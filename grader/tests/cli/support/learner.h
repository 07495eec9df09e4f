/// @file
/// A learner's workspace, and a terminal to use it in.
#pragma once

#include <termios.h>

#include "course/workspace.h"
#include "tests/support/harness.h"

namespace pmpp::test {

/// For a command in this folder, whatever workspace or private exercises the tests were started with.
Command in_folder(const fs::path& folder);
/// Checks the exit code, and gives the output.
std::string output_of(const Finished& finished, int exit_code = 0);
/// A starter or a solution with one piece of its text replaced. The piece must be there.
std::string with_change(const std::string& text, const std::string& from, const std::string& to);

/// Made by `pmpp init`, under a name that a shell would misread.
struct Learner {
  Learner();

  TemporaryFolder home;
  Workspace workspace{home.path() / "my $cuda's work"};

  fs::path file(const std::string& name) const { return workspace.file_of(exercise(name)); }
  /// Writes one of the workbook's solutions over the starter.
  void solve(const std::string& name, const std::string& variant = "") const;
  std::string pmpp(const std::vector<std::string>& arguments, int exit_code = 0) const;
  /// As `list --json` gives it.
  std::string status(const std::string& name) const;
};

/// `pmpp`, running on a terminal of its own.
class OnTerminal {
 public:
  OnTerminal(const std::vector<std::string>& arguments, Command setting);

  /// Waits for this text, and gives what has been shown from the end of the last wait to the end of it.
  std::string until(const std::string& text);
  void press(const std::string& keys) const;
  /// Waits until the terminal does, or does not, echo and gather lines. Says whether that came about.
  bool becomes_ordinary(bool ordinary, const std::function<void()>& meanwhile = [] {}) const;
  Process& process() { return *process_; }

 private:
  Descriptor screen_;
  Descriptor terminal_;
  std::optional<Process> process_;
  std::string shown_;
};

}  // namespace pmpp::test

/// Checks that a text holds a piece, and shows the text if not.
#define CHECK_SAYS(text, piece) CHECK(std::string(text).c_str() == doctest::Contains(std::string(piece).c_str()))
