/// @file
/// Stands in for nvcc in a user's own build, so that the programs which it makes run on the emulator.
#pragma once

#include <string>
#include <vector>

#include "base/files.h"

namespace pmpp {

/// The real nvcc's command line for one that was meant for it. Throws SetupError.
std::vector<std::string> nvcc_for_emulator(const std::vector<std::string>& words);

/// It holds a program called `nvcc` that is this one.
fs::path stand_in_path();

}  // namespace pmpp
