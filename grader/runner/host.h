/// @file
/// What any process that runs the user's code needs: its socket, and a note of where it was when it died.
#pragma once

#include <cstddef>
#include <string_view>

#include "protocol/wire.h"

namespace pmpp::host {

/// Both end the process if the judge has gone. A bad address counts as a crash of the caller.
void send(const void* bytes, std::size_t size);
void receive(void* bytes, std::size_t size);

/// The same socket, for whole messages.
Channel& channel();

/// Says which binary is the user's: the one that holds this address.
void set_user_binary(const void* address);
/// The user's frames on the calling thread's stack.
CallSite call_site();

/// Leaves a CrashNote on any fatal signal. `recover` may deal with a memory fault instead, and returns true if it has.
void watch_for_crashes(bool (*recover)(std::uint64_t address) = nullptr);
void leave_note(int signal, std::uint64_t address);

/// The stand-in may still have calls to make when `solve` returns. It names what waits for them, and the runner calls
/// that.
void finish_with(void (*finisher)());
void finish();

}  // namespace pmpp::host
