/// @file
/// Who last wrote each piece of global and shared memory.
#pragma once

#include "inspect/shadow.h"

namespace pmpp::inspect {

struct LaunchShape {
  std::string kernel;
  Dim3 grid;
  Dim3 block;
};

/// A store by the lanes of one warp, or else a copy or a fill by the host.
struct Write {
  u32 launch = NONE;  ///< NONE for the host
  u32 block = 0;
  u32 warp = 0;
  u32 line = 0;
  u32 step = NONE;  ///< of a recording
};

/// A write's number and the lane that took part, as `number * 32 + lane`. Write 0 stands for nobody.
using Writer = u32;

class Writers {
 public:
  void begin(const Launch& launch) { launches_.push_back({launch.program.name, launch.grid, launch.block}); }
  /// Its shared memory is fresh.
  void begin(const emulator::Block& block);
  void note(const Access& store, u32 line, u32 step = NONE);
  /// What is copied keeps its writer, if it has one.
  void note(const emulator::Move& copy, u32 line);

  Writer at(const Region* region, u64 offset) const { return shadow_.at(region, offset); }
  const std::vector<Write>& writes() const { return writes_; }
  const std::vector<LaunchShape>& launches() const { return launches_; }

 private:
  /// Nobody, once there are more than a Writer can number.
  Writer add(const Write& write);

  Shadow<Writer> shadow_;
  std::vector<Write> writes_{1};
  std::vector<LaunchShape> launches_;
};

}  // namespace pmpp::inspect
