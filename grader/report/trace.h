/// @file
/// A trace: one thread's way as text or JSON, and all that was recorded as a replay.
#pragma once

#include "judge/trace.h"
#include "report/text.h"

namespace pmpp {

std::string trace_text(const Trace& trace, const Palette& palette = {});
/// No loop is folded in it.
std::string trace_json(const Trace& trace);

/// What the replay's script opens: the length of a JSON text as four bytes, that text, and then the recording's tables
/// as words. It is made afresh for the script of the same version, and never stored.
std::string replay_bytes(const Trace& trace);

// The words that the first two share.
std::string value_text(const inspect::Recording& recording, inspect::Format format, u64 bits);
std::string thread_text(const inspect::Recording& recording, const inspect::ThreadId& thread);
/// The thread that a writer stands for, unless it is the host or nobody.
std::optional<inspect::ThreadId> thread_of(const inspect::Recording& recording, inspect::Writer writer);

}  // namespace pmpp
