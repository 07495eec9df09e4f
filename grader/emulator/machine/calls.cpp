#include "emulator/machine/calls.h"

#include <cstring>

#include "emulator/machine/undefined.h"

namespace pmpp::emulator {
namespace {

[[noreturn]] void trap(const Warp& warp, const Path& path, const Instruction& call, const char* why) {
  abort_launch(
      {.kind = Fault::Kind::Trap, .warp = warp, .lane = first_lane(path.lanes), .instruction = call, .text = why});
}

u32 find_routine(Warp& warp, const Path& path, const Instruction& call) {
  if (call.sources[0].slot == 0) return call.target;
  const std::vector<Routine>& routines = warp.launch.program.routines;
  const auto found = std::ranges::find(routines, warp.get(call.sources[0], first_lane(path.lanes)), &Routine::address);
  if (found == routines.end()) trap(warp, path, call, "calls through a pointer that is no device function's");
  return static_cast<u32>(found - routines.begin());
}

u32 extend_chain(Launch& launch, u32 caller, u32 call, u32 routine) {
  const auto [known, added] = launch.known_chains.try_emplace({caller, call, routine}, launch.chains.size());
  if (!added) return known->second;
  const CallChain& outer = launch.chains[caller];
  CallChain chain{caller, call, routine, outer.frame + launch.program.routines[outer.routine].frame_size,
                  outer.depth + 1};
  for (u32 link = caller; link != 0; link = launch.chains[link].caller) {
    chain.recursive |= launch.chains[link].routine == routine;
  }
  chain.has_recursed = chain.recursive || outer.has_recursed;
  const auto& frame_bytes = launch.machine.frame_bytes;
  chain.gpu_bytes = outer.gpu_bytes + (frame_bytes ? frame_bytes(launch.program.routines[routine].mangled_name) : 0);
  launch.chains.push_back(chain);
  return known->second;
}

void pass(Warp& warp, LaneMask lanes, const std::vector<FrameSlot>& from, u32 from_frame,
          const std::vector<FrameSlot>& to, u32 to_frame) {
  for (std::size_t i = 0; i < std::min(from.size(), to.size()); ++i) {
    const u32 size = std::min(from[i].size, to[i].size);
    for (const int lane : EachLane(lanes)) {
      const u64 source = stack_offset(warp, lane) + from_frame + from[i].offset;
      const u64 destination = stack_offset(warp, lane) + to_frame + to[i].offset;
      std::memcpy(warp.stack.data.get() + destination, warp.stack.data.get() + source, size);
      warp.stack.copy_states(destination, warp.stack, source, size);
      if (Stepper* stepper = warp.launch.machine.stepper)
        stepper->on_pass({warp.stack, destination, size, &warp.stack, source});
    }
  }
}

void point_at_frame(Warp& warp, LaneMask lanes, const CallChain& chain) {
  for (const int lane : EachLane(lanes)) warp.set(FRAME, lane, STACK_BASE + chain.frame);
}

// Each routine has one set of registers, so a recursive call sets the outer call's values aside.
void save_registers(Warp& warp, LaneMask lanes, const Routine& routine) {
  for (const int lane : EachLane(lanes)) {
    for (const Reg reg : routine.registers) {
      warp.saved_registers[lane].push_back(warp.get(reg, lane));
      warp.saved_registers[lane].push_back(undefined_bits(warp, reg, lane));
    }
  }
}

void restore_registers(Warp& warp, LaneMask lanes, const Routine& routine) {
  for (const int lane : EachLane(lanes)) {
    std::vector<u64>& saved = warp.saved_registers[lane];
    const std::size_t start = saved.size() - 2 * routine.registers.size();
    for (std::size_t i = 0; i < routine.registers.size(); ++i) {
      const Reg reg = routine.registers[i];
      warp.set(reg, lane, saved[start + 2 * i]);
      set_undefined_bits(warp, reg, lane, saved[start + 2 * i + 1], warp.validity[reg.slot].origin);
    }
    saved.resize(start);
  }
}

}  // namespace

u64 stack_bytes(const Launch& launch) {
  // Frames are larger here, since they hold the arguments that a GPU passes in registers.
  constexpr u64 LEAST_ROOM = 16 << 10;
  constexpr u64 TIMES_A_GPUS = 8;
  const u64 room = std::max(LEAST_ROOM, TIMES_A_GPUS * round_up(launch.machine.stack_limit, 16));
  return launch.program.stack_size + (launch.program.may_recurse ? room : 0);
}

void open_frame(Warp& warp, LaneMask lanes, const CallChain& chain) {
  const u32 size = warp.launch.program.routines[chain.routine].frame_size;
  for (const int lane : EachLane(lanes)) warp.stack.set_states(stack_offset(warp, lane) + chain.frame, size, UNWRITTEN);
  point_at_frame(warp, lanes, chain);
}

void enter_routine(Warp& warp, Path& path, const Instruction& call) {
  Launch& launch = warp.launch;
  const u32 index = extend_chain(launch, path.chain, call.index, find_routine(warp, path, call));
  const CallChain& chain = launch.chains[index];
  const Routine& routine = launch.program.routines[chain.routine];
  const bool is_too_deep = chain.has_recursed && chain.gpu_bytes > launch.machine.stack_limit;
  if (is_too_deep || chain.frame + routine.frame_size > warp.stack.size / WARP_SIZE) {
    abort_launch({.kind = Fault::Kind::StackOverflow,
                  .warp = warp,
                  .lane = first_lane(path.lanes),
                  .instruction = call,
                  .value = chain.depth});
  }
  if (chain.recursive) save_registers(warp, path.lanes, routine);
  open_frame(warp, path.lanes, chain);
  pass(warp, path.lanes, call.arguments, launch.chains[path.chain].frame, routine.parameters, chain.frame);
  path.chain = index;
  path.next = routine.entry;
}

void leave_routine(Warp& warp, Path& path) {
  const Launch& launch = warp.launch;
  const CallChain& chain = launch.chains[path.chain];
  const CallChain& caller = launch.chains[chain.caller];
  const Routine& routine = launch.program.routines[chain.routine];
  pass(warp, path.lanes, routine.results, chain.frame, launch.program.code[chain.call].returns, caller.frame);
  if (chain.recursive) restore_registers(warp, path.lanes, routine);
  point_at_frame(warp, path.lanes, caller);
  path.chain = chain.caller;
  path.next = chain.call + 1;
}

}  // namespace pmpp::emulator
