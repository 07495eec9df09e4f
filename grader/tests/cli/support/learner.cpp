#include "tests/cli/support/learner.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <thread>

namespace pmpp::test {
namespace {

/// Only a failing test waits this long.
constexpr std::chrono::seconds TERMINAL_PATIENCE(180);

}  // namespace

Command in_folder(const fs::path& folder) {
  return {.folder = folder, .variables = {{"PMPP_WORKSPACE", ""}, {"PMPP_EXERCISES", ""}, {"PMPP_LAUNCHER", ""}}};
}

std::string output_of(const Finished& finished, int exit_code) {
  INFO(finished.output);
  CHECK(WIFEXITED(finished.status));
  CHECK(WEXITSTATUS(finished.status) == exit_code);
  return finished.output;
}

std::string with_change(const std::string& text, const std::string& from, const std::string& to) {
  REQUIRE(contains(text, from));
  return replace_all(text, from, to);
}

Learner::Learner() { output_of(run_pmpp({"init", workspace.root}, in_folder(home.path()))); }

void Learner::solve(const std::string& name, const std::string& variant) const {
  write_file(file(name), read_file(solution_file(exercise(name), variant)));
}

std::string Learner::pmpp(const std::vector<std::string>& arguments, int exit_code) const {
  return output_of(run_pmpp(arguments, in_folder(workspace.root)), exit_code);
}

std::string Learner::status(const std::string& name) const {
  const std::string list = pmpp({"list", "--json"});
  return between(list.substr(list.find("\"name\": \"" + name + "\"")), "\"status\": \"", "\"");
}

OnTerminal::OnTerminal(const std::vector<std::string>& arguments, Command setting)
    : screen_(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)) {
  REQUIRE(unlockpt(screen_.get()) == 0);
  terminal_ = Descriptor(open(ptsname(screen_.get()), O_RDWR | O_NOCTTY | O_CLOEXEC));
  setting.arguments = {pmpp_program()};
  setting.arguments.insert(setting.arguments.end(), arguments.begin(), arguments.end());
  setting.variables.insert({{"TERM", "xterm"}, {"NO_COLOR", "1"}});
  setting.limits[RLIMIT_CORE] = 0;
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) setting.descriptors[stream] = terminal_.get();
  process_.emplace(setting);
}

std::string OnTerminal::until(const std::string& text) {
  const auto deadline = std::chrono::steady_clock::now() + TERMINAL_PATIENCE;
  while (!contains(shown_, text) && std::chrono::steady_clock::now() < deadline) {
    const bool has_ended = process_->wait_for(Seconds(0)).has_value();
    pollfd waiting{screen_.get(), POLLIN, 0};
    std::array<char, 4096> bytes{};
    const ssize_t got = poll(&waiting, 1, 100) > 0 ? read(screen_.get(), bytes.data(), bytes.size()) : 0;
    if (got > 0) shown_.append(bytes.data(), got);
    if (got <= 0 && has_ended) break;
  }
  REQUIRE_MESSAGE(contains(shown_, text), "waited for ", text, " and saw:\n", printable(shown_));
  std::string taken = shown_.substr(0, shown_.find(text) + text.size());
  shown_.erase(0, taken.size());
  return taken;
}

void OnTerminal::press(const std::string& keys) const {
  REQUIRE(write(screen_.get(), keys.data(), keys.size()) == std::ssize(keys));
}

bool OnTerminal::becomes_ordinary(bool ordinary, const std::function<void()>& meanwhile) const {
  const auto deadline = std::chrono::steady_clock::now() + TERMINAL_PATIENCE;
  for (termios settings{}; tcgetattr(terminal_.get(), &settings) == 0 && std::chrono::steady_clock::now() < deadline;) {
    if ((settings.c_lflag & (ICANON | ECHO)) == (ordinary ? ICANON | ECHO : 0)) return true;
    meanwhile();
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

}  // namespace pmpp::test
