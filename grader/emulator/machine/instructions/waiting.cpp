#include "emulator/machine/instructions/waiting.h"

namespace pmpp::emulator {

Instruction& emit_wait(Decoder& d, Handler test) {
  const Reg is_held = d.builder().temporary(false);
  // Lanes that the statement's own guard keeps out must not be held up.
  d.apply(not_operation(), {d.constant(1)});
  d.last().result = is_held;
  d.last().guard = 0;
  d.last().guard_negated = false;
  d.emit(test).result = is_held;
  Instruction& again = d.emit(nullptr, Flow::Jump);
  again.guard = is_held.slot;
  again.guard_negated = false;
  again.target = static_cast<u32>(&d.statement() - d.names().function().syntax->statements.data());
  d.builder().program().signals = true;
  return *(&again - 1);
}

void hold_up(Warp& warp, const Instruction& test, LaneMask lanes, LaneMask held) {
  for (const int lane : EachLane(lanes)) warp.set(test.result, lane, has_lane(held, lane) ? 1 : 0);
  warp.async.awaited = {};
  if (held == 0) return;
  warp.async.awaited = {.instruction = &test, .lane = first_lane(held), .version = warp.launch.machine.version};
  warp.polled = warp.spinning = true;
  warp.polled_the_host = false;
}

void release(const Warp& warp, LaneMask lanes, const Signal& signal, bool is_relaxed) {
  ++warp.launch.machine.version;
  for (Observer* observer : warp.launch.machine.observers) observer->on_release(warp, lanes, signal, is_relaxed);
}

void acquire(const Warp& warp, LaneMask lanes, const Signal& signal) {
  for (Observer* observer : warp.launch.machine.observers) observer->on_acquire(warp, lanes, signal);
}

void announce(const AsyncAccess& access) {
  for (Observer* observer : access.warp.launch.machine.observers) observer->on_async_access(access);
}

void refuse_async(const Warp& warp, int lane, const Instruction& instruction, Fault::Kind kind, std::string text) {
  abort_launch({.kind = kind, .warp = warp, .lane = lane, .instruction = instruction, .text = std::move(text)});
}

}  // namespace pmpp::emulator
