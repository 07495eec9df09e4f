/// @file
/// One thread's way through a recording, with long loops folded.
#pragma once

#include "inspect/replay/recording.h"

namespace pmpp::inspect {

struct ThreadAccess {
  u32 array = 0;
  Touch::Kind kind = Touch::READ;
  s64 index = 0;
  std::vector<u64> values{};  ///< of this element and the next, after the access; none if it holds no value
  Writer writer = 0;          ///< before a read or an update
};

struct Assignment {
  u32 variable = 0;
  u64 value = 0;
};

/// The thread on one line.
struct Stop {
  u32 step = 0;
  std::vector<ThreadAccess> accesses{};
  std::vector<Assignment> assignments{};
  std::vector<std::pair<u32, u32>> marks{};  ///< each with the side that is this thread's
  /// If not 0, so many rounds of a loop start here, and a reader may skip them and the `folded_stops` that they make.
  u32 folded_rounds = 0;
  u32 folded_stops = 0;
};

/// In one launch. A round that has a mark, or that writes `wanted` for the last time, is never folded.
std::vector<Stop> way_of(const Recording& recording, const ThreadId& thread,
                         std::optional<std::pair<u32, s64>> wanted = {});

}  // namespace pmpp::inspect
