/// @file
/// Finds the use of a `wgmma`'s sums before its wait. The compiler may move copies and arithmetic above a wait, so
/// those only pass the doubt on. It counts once such a value is stored, shuffled, branched on or multiplied.
#pragma once

#include "emulator/machine/state.h"
#include "protocol/finding.h"

namespace pmpp::emulator {

class PendingSums : public Observer {
 public:
  explicit PendingSums(FindingLog& log) : log_(log) {}

  void on_launch_begin(const Launch& launch) override { is_looking_ = launch.program.works_asynchronously; }
  void on_block_begin(const Block& block) override;
  void on_run(const Warp& warp, u32 first, u32 end, LaneMask lanes) override;
  void on_acquire(const Warp& warp, LaneMask lanes, const Signal& signal) override;

 private:
  struct Doubt {
    u32 group = 0;
    u32 product = 0;          ///< the instruction
    bool is_changed = false;  ///< by arithmetic since
  };

  struct Watch {
    std::vector<Doubt> registers;
    u32 started = 0;  ///< the last group of each kind
    u32 ended = 0;
  };

  void follow(Watch& watch, const Warp& warp, const Instruction& step, LaneMask lanes);

  FindingLog& log_;
  bool is_looking_ = false;
  std::vector<std::vector<Watch>> watches_;  ///< by seat and warp
};

}  // namespace pmpp::emulator
