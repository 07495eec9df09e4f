/// @file
/// A small output beside what it should have been.
#pragma once

#include "judge/comparison.h"

namespace pmpp {

/// Lines that fit a terminal, or "" if the output is a single number or too large.
std::string table_of(const Comparison& comparison, const std::vector<OutputMap::Mark>& marks);

}  // namespace pmpp
