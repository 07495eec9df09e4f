/// @file
/// Findings for the ways in which the user's process can stop.
#pragma once

#include "emulator/runtime/device.h"
#include "judge/devices/session.h"

namespace pmpp {

/// How much memory a submission's host code may have under the emulator.
inline constexpr rlim_t HOST_MEMORY_BYTES = rlim_t{4} << 30;

/// The process ended when it should not have. `device` is null on a GPU.
Finding describe_death(Session& session, const Sources& sources, emulator::Device* device, const std::string& printed);

/// Whether this describes a death by SIGKILL, which no mistake in a program raises.
bool is_a_kill(const Finding& finding);

/// Ends the process, to learn which line of host code was running.
Finding describe_timeout(Session& session, const Sources& sources, const OutOfTime& late);

/// The emulator's instruction budget ran out at this place, which has no file if the host was calling the runtime.
Finding describe_endless_work(const Location& running);

/// The runner could not load the binary. Throws SetupError unless the submission is the cause.
Finding describe_load_failure(const std::string& message);

}  // namespace pmpp
