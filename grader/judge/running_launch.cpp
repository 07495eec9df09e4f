#include "judge/running_launch.h"

#include <fmt/format.h>

#include <utility>

#include "emulator/checks/wording.h"

namespace pmpp {
namespace {

constexpr std::chrono::seconds QUIET_START(2);
constexpr std::chrono::milliseconds BETWEEN_SHOWINGS(200);
/// The clock is read only this seldom, so a short launch shows nothing.
constexpr u32 BEATS_PER_LOOK = 16;

}  // namespace

void RunningLaunch::on_launch_begin(const emulator::Launch& launch) {
  machine_ = &launch.machine;
  program_ = &launch.program;
  ++launches_;
  blocks_ = launch.grid.count();
  blocks_started_ = beats_ = 0;
  next_showing_ = started_ + QUIET_START;
}

void RunningLaunch::on_launch_end(const emulator::Launch&) {
  program_ = nullptr;
  if (std::exchange(is_shown_, false)) progress_("");
}

void RunningLaunch::heartbeat() {
  is_in_a_library_ = !is_running();
  if (!progress_ || !is_running() || ++beats_ % BEATS_PER_LOOK != 0) return;
  const Time now = std::chrono::steady_clock::now();
  if (now < next_showing_) return;
  next_showing_ = now + BETWEEN_SHOWINGS;
  is_shown_ = true;
  progress_(describe());
}

std::string RunningLaunch::describe() const {
  return fmt::format("launch {}, of kernel {}, at block {} of {}", launches_, program_->name, blocks_started_, blocks_);
}

Location RunningLaunch::place() const {
  return emulator::locate(program_->code[machine_->last_step].site, "this was running");
}

}  // namespace pmpp
