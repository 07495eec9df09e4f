/// @file
/// Which launch the emulator is at, for those who wait for it.
#pragma once

#include <chrono>

#include "emulator/machine/state.h"
#include "protocol/finding.h"

namespace pmpp {

class RunningLaunch : public emulator::Observer {
 public:
  /// `progress` is as in RunOptions.
  explicit RunningLaunch(std::function<void(const std::string&)> progress) : progress_(std::move(progress)) {}

  void on_launch_begin(const emulator::Launch& launch) override;
  emulator::Hearing hears(const emulator::Block&) const override { return {}; }
  void on_launch_end(const emulator::Launch&) override;
  void on_launch_repeated(u32) override { ++launches_; }
  void on_library_call(std::span<const emulator::LibraryAccess>) override { is_in_a_library_ = false; }
  void on_block_begin(const emulator::Block&) override { ++blocks_started_; }
  /// For the emulator to call while it works.
  void heartbeat();

  bool is_running() const { return program_ != nullptr; }
  bool is_in_a_library() const { return is_in_a_library_; }
  u64 launches() const { return launches_; }
  /// "launch 3, of kernel scale, at block 12 of 40".
  std::string describe() const;
  Location place() const;

 private:
  using Time = std::chrono::steady_clock::time_point;

  std::function<void(const std::string&)> progress_;
  const emulator::Machine* machine_ = nullptr;
  const emulator::Program* program_ = nullptr;
  u64 launches_ = 0;
  u64 blocks_ = 0;
  u64 blocks_started_ = 0;
  u32 beats_ = 0;
  Time started_ = std::chrono::steady_clock::now();
  Time next_showing_{};
  bool is_shown_ = false;
  bool is_in_a_library_ = false;
};

}  // namespace pmpp
