/// @file
/// A block's shared memory exists only while it runs. Whoever uses another's must know that it has started, and keep it
/// from ending.
#pragma once

#include <map>

#include "emulator/checks/race_detector.h"

namespace pmpp::emulator {

class ClusterLifetimes : public Observer {
 public:
  ClusterLifetimes(RaceDetector& races, FindingLog& log) : races_(races), log_(log) {}

  void on_launch_begin(const Launch& launch) override;
  void on_block_end(const Block& block) override;
  void on_access(const Access& access) override;
  void on_async_access(const AsyncAccess& access) override;

 private:
  struct Visit {
    AccessRecord record;
    int lane = 0;
    u32 arrivals = 0;  ///< that its thread had made at the cluster's barrier
    std::string array;
  };

  Visit visit_by(const Warp& warp, int lane, const Instruction& instruction, const Region& array) const;
  void check_presence(const Visit& visit, const Warp& warp, const Region& array);
  void report(const Visit& visit, bool is_too_early);

  RaceDetector& races_;
  FindingLog& log_;
  const Launch* launch_ = nullptr;
  /// By the owner's seat, and then the last by each block, thread and instruction.
  std::map<u32, std::map<std::array<u32, 3>, Visit>> visits_;
  std::set<std::pair<u32, bool>> reported_;
};

}  // namespace pmpp::emulator
