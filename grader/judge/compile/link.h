/// @file
/// Links compiled objects with the stand-in runtime, or with the real one for a GPU.
#pragma once

#include "judge/compile/build.h"

namespace pmpp {

/// For the emulator, a CUDA function that the stand-in lacks gets a stub that reports it as unsupported when called.
std::optional<Finding> link(const Build& build, const std::vector<std::string>& objects);

fs::path stand_in_library();
bool uses_openmp(const Recipe& recipe);

}  // namespace pmpp
