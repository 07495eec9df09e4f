/// @file
/// Instructions that hold a thread up until others have done something. Each is a loop that tests, and yields.
#pragma once

#include "emulator/machine/instructions/tables.h"

namespace pmpp::emulator {

/// Emits a step that ends with `hold_up`, and a jump back to the statement's start for the lanes that it held up.
Instruction& emit_wait(Decoder& d, Handler test);

/// Of the lanes that ran a wait's test, `held` must run it again.
void hold_up(Warp& warp, const Instruction& test, LaneMask lanes, LaneMask held);

// These tell the observers.
void release(const Warp& warp, LaneMask lanes, const Signal& signal, bool is_relaxed = false);
void acquire(const Warp& warp, LaneMask lanes, const Signal& signal);
void announce(const AsyncAccess& access);

/// Ends the launch, as a GPU does when an asynchronous instruction cannot be carried out. `text` says what it does.
[[noreturn]] void refuse_async(const Warp& warp, int lane, const Instruction& instruction, Fault::Kind kind,
                               std::string text);

}  // namespace pmpp::emulator
