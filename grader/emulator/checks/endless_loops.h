/// @file
/// Stops a launch as soon as one of its threads is certain never to leave a loop, however long the loop's cycle is and
/// whatever else it changes.
#pragma once

#include <vector>

#include "emulator/machine/state.h"

namespace pmpp::emulator {

/// It notes one lane's deciding registers at a loop's head, and looks for them again for twice as long each time.
class EndlessLoops : public Observer {
 public:
  void on_launch_begin(const Launch&) override { loop_at_.clear(); }
  Hearing hears(const Block&) const override { return {.late_runs = true}; }
  void on_run(const Warp& warp, u32 first, u32 end, LaneMask lanes) override;

 private:
  struct Watch {
    u64 noted_at = 0;
    const Loop* loop = nullptr;  ///< null once the lane has left it
    u32 chain = 0;
    int lane = 0;
    std::vector<u64> values;
  };

  std::vector<std::vector<Watch>> watches_;  ///< by seat and warp
  std::vector<const Loop*> loop_at_;         ///< by instruction; empty until a warp of this launch has run for long
};

}  // namespace pmpp::emulator
