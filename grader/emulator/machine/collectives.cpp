#include "emulator/machine/collectives.h"

#include "emulator/machine/undefined.h"

namespace pmpp::emulator {
namespace {

constexpr int MASK_SOURCE = 3;

bool same_operation(const Instruction& a, const Instruction& b) {
  return a.run == b.run && a.mode == b.mode && a.results.size() == b.results.size() && a.values.empty() &&
         a.memory.size == 0;
}

/// Runs one collective for several paths, on copies of their operands in the GATHERED registers.
LaneMask run_gathered(Warp& warp, const std::vector<std::size_t>& members) {
  const std::vector<Instruction>& code = warp.launch.program.code;
  Instruction joint = code[warp.paths[members[0]].next];
  for (std::size_t i = 0; i < joint.sources.size(); ++i) joint.sources[i].slot = GATHERED[i].slot;
  for (std::size_t i = 0; i < joint.results.size(); ++i)
    joint.results[i].slot = GATHERED[joint.sources.size() + i].slot;
  LaneMask present = 0;
  for (const std::size_t member : members) {
    const Path& path = warp.paths[member];
    present |= path.lanes;
    for (std::size_t i = 0; i < joint.sources.size(); ++i) {
      for (const int lane : EachLane(path.lanes)) copy_lane(warp, joint.sources[i], code[path.next].sources[i], lane);
    }
  }
  const LaneMask ran = run_collective(warp, joint, present);
  for (const std::size_t member : members) {
    const Path path = warp.paths[member];
    const LaneMask done = path.lanes & ran;
    if (done == 0) continue;
    for (std::size_t i = 0; i < joint.results.size(); ++i) {
      for (const int lane : EachLane(done)) copy_lane(warp, code[path.next].results[i], joint.results[i], lane);
    }
    warp.paths[member].lanes &= ~done;
    warp.paths.push_back({.next = path.next + 1, .lanes = done, .chain = path.chain});
  }
  std::erase_if(warp.paths, [](const Path& path) { return path.lanes == 0; });
  return ran;
}

}  // namespace

LaneMask run_collective(Warp& warp, const Instruction& instruction, LaneMask present) {
  const u32* masks = warp.lanes<u32>(instruction.sources[MASK_SOURCE]);
  LaneMask ran = 0;
  for (LaneMask rest = present; rest != 0;) {
    const LaneMask mask = masks[first_lane(rest)];
    const LaneMask callers = rest & lanes_where([&](int lane) { return masks[lane] == mask; });
    rest &= ~callers;
    if ((callers & ~mask) != 0) {
      abort_launch({.kind = Fault::Kind::NotInOwnMask,
                    .warp = warp,
                    .lane = first_lane(callers & ~mask),
                    .instruction = instruction,
                    .value = mask});
    }
    if ((mask & warp.live) != callers) continue;
    Stepper* stepper = warp.launch.machine.stepper;
    if (stepper != nullptr) stepper->before_step(warp, instruction, callers);
    if (instruction.run != nullptr) instruction.run(warp, instruction, callers);
    if (stepper != nullptr) stepper->after_step(warp, instruction, callers);
    for (Observer* observer : warp.launch.machine.observers) observer->on_warp_sync(warp, callers);
    ran |= callers;
  }
  return ran;
}

bool run_scattered_collective(Warp& warp) {
  const std::vector<Instruction>& code = warp.launch.program.code;
  const auto waits = [&](std::size_t i) { return warp.paths[i].state == Path::State::AtCollective; };
  for (std::size_t first = 0; first < warp.paths.size(); ++first) {
    if (!waits(first)) continue;
    std::vector<std::size_t> members;
    for (std::size_t i = first; i < warp.paths.size(); ++i) {
      if (waits(i) && same_operation(code[warp.paths[first].next], code[warp.paths[i].next])) members.push_back(i);
    }
    if (members.size() > 1 && run_gathered(warp, members) != 0) return true;
  }
  return false;
}

}  // namespace pmpp::emulator
