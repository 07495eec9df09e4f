// The values of the user's variables. Only those that change are recorded.
#include "emulator/machine/calls.h"
#include "emulator/machine/instructions/access.h"
#include "emulator/machine/shared_layout.h"
#include "inspect/replay/recorder.h"

namespace pmpp::inspect {

u64 Recorder::pointer_to(const Warp& warp, u64 address) {
  const Region* region = nullptr;
  if (emulator::space_of(address) == Space::Shared) {
    region = emulator::nearest_shared_array(warp, address);
    address -= emulator::rank_bits(warp.block, address);
  } else if (emulator::space_of(address) == Space::Global) {
    region = warp.launch.machine.memory.nearest(address);
  }
  const u32 array = region != nullptr ? array_of(*region, std::nullopt,
                                                 (region->block != nullptr ? *region->block : warp.block).index)
                                      : NONE;
  if (array == NONE) return address != 0 ? 1 : 0;
  const s64 index = static_cast<s64>(address - region->base) / size_of(recording_.arrays[array].format);
  return u64{array + 1} << 32 | static_cast<u32>(index);
}

void Recorder::assign(const Warp& warp, u32 variable, int lane, u64 bits) {
  const Format format = program_->variables.all[variable].format;
  bits = format == Format::Pointer ? pointer_to(warp, bits) : bits & ~u64{0} >> (64 - 8 * size_of(format));
  Values& values = warps_[&warp].variables[variable];
  if (emulator::has_lane(values.lanes, lane) && values.bits[lane] == bits) return;
  values.bits[lane] = bits;
  values.lanes |= emulator::LANE_BIT[lane];
  changed_[variable] |= emulator::LANE_BIT[lane];
}

void Recorder::bind(const Warp& warp, const std::vector<Binding>& bindings, LaneMask lanes) {
  for (const auto& [variable, reg] : bindings) {
    LaneMask defined = lanes & ~warp.undefined(reg);
    // Most bindings only move a value to another register.
    const Values& known = warps_[&warp].variables[variable];
    defined &=
        ~(known.lanes & emulator::lanes_where([&](int lane) { return known.bits[lane] == warp.get(reg, lane); }));
    for (const int lane : EachLane(defined)) assign(warp, variable, lane, warp.get(reg, lane));
  }
}

void Recorder::assign_arguments(const Warp& warp, LaneMask lanes) {
  const Region& arguments = *launch_->parameters;
  for (const Resident& argument : program_->variables.arguments) {
    const int size = size_of(program_->variables.all[argument.variable].format);
    if (u64{argument.offset} + size > arguments.size) continue;
    u64 bits = 0;
    std::memcpy(&bits, arguments.data.get() + argument.offset, size);
    for (const int lane : EachLane(lanes)) assign(warp, argument.variable, lane, bits);
  }
}

void Recorder::assign_locals(const Access& store) {
  const Warp& warp = store.warp;
  // A function may write its callers' variables through a pointer.
  for (u32 link = warp.chain;; link = launch_->chains[link].caller) {
    const emulator::CallChain& chain = launch_->chains[link];
    for (const Resident& local : program_->variables.frames[chain.routine]) {
      const u32 size = size_of(program_->variables.all[local.variable].format);
      for (const int lane : EachLane(store.lanes)) {
        const u64 offset = emulator::stack_offset(warp, lane) + chain.frame + local.offset;
        const bool overlaps = offset < store.offsets[lane] + store.form->size && store.offsets[lane] < offset + size;
        if (!overlaps || offset + size > warp.stack.size || warp.stack.state(offset) != emulator::DEFINED) continue;
        u64 bits = 0;
        std::memcpy(&bits, warp.stack.data.get() + offset, size);
        assign(warp, local.variable, lane, bits);
      }
    }
    if (link == 0) return;
  }
}

}  // namespace pmpp::inspect
