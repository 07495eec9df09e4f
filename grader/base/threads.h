/// @file
/// A loop on several threads.
#pragma once

#include <functional>

#include "base/numbers.h"

namespace pmpp {

/// Calls `body` for 0 to `count` - 1 on up to `threads` threads, and passes on the first exception.
void in_parallel(s64 count, int threads, const std::function<void(s64)>& body);
/// The same, with a run of numbers for each call: from the first up to the second.
void in_parallel_runs(s64 count, int threads, const std::function<void(s64, s64)>& body);

}  // namespace pmpp
