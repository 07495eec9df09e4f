/// @file
/// Reads the words by which a user says whom to trace. Each throws a SetupError that says what is allowed.
#pragma once

#include "judge/trace.h"

namespace pmpp {

/// From "X", "X,Y" or "X,Y,Z". What is left out is 0.
Dim3 place_named(const std::string& option, const std::string& typed);

/// From such as `c[3][7]`, or one flat index: the number of an array in global memory, and that index.
std::pair<u32, Index> element_named(const std::string& typed, const std::vector<inspect::RecordedArray>& arrays);

/// For a focus that no launch has.
[[noreturn]] void refuse_focus(const Focus& focus, const std::vector<inspect::LaunchShape>& launches);

/// Such as `blur<<<(2, 3), (16, 16)>>>`.
std::string launch_text(const inspect::LaunchShape& launch);

}  // namespace pmpp
