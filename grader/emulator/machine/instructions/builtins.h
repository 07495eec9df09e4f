/// @file
/// The functions that a GPU's own libraries give kernels, such as `printf`, `malloc` and launches.
#pragma once

#include <cstring>

#include "emulator/machine/calls.h"

namespace pmpp::emulator {

/// These are null if there is no such function.
Handler find_builtin(std::string_view name, std::size_t arguments);
Handler find_device_runtime_call(std::string_view name, std::size_t arguments);

/// One lane's view of a call.
struct BuiltinCall {
  Warp& warp;
  const Instruction& instruction;
  int lane;

  u64 frame() const { return stack_offset(warp, lane) + warp.launch.chains[warp.chain].frame; }

  template <class T = u64>
  T argument(std::size_t i) const {
    T value{};
    std::memcpy(static_cast<void*>(&value), warp.stack.data.get() + frame() + instruction.arguments[i].offset,
                std::min<u64>(instruction.arguments[i].size, sizeof value));
    return value;
  }

  void give(u64 value) const {
    if (instruction.returns.empty()) return;
    const auto [offset, size] = instruction.returns[0];
    std::memcpy(warp.stack.data.get() + frame() + offset, &value, std::min(size, 8U));
    warp.stack.set_states(frame() + offset, size, DEFINED);
  }
};

template <void (*Function)(const BuiltinCall&)>
void for_each_lane(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  ++warp.launch.machine.side_effects;
  for (const int lane : EachLane(lanes)) Function({warp, instruction, lane});
}

/// 0 if the heap is full.
Address allocate_on_heap(Machine& machine, u64 size);
/// Frees the call's first argument.
void free_on_heap(const BuiltinCall& call);

}  // namespace pmpp::emulator
