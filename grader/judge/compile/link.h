/// @file
/// Links compiled objects with the stand-in runtime, or with the real one for a GPU.
#pragma once

#include "judge/compile/build.h"

namespace pmpp {

/// For the emulator, a CUDA function that the stand-in lacks gets a stub that reports it as unsupported when called.
std::optional<Finding> link(const Build& build, const std::vector<std::string>& objects);

fs::path stand_in_library();
fs::path heap_library();
/// The part of the stand-in that is compiled with the user's toolkit.
fs::path versioned_source();
/// For those that a toolkit may lack.
fs::path spare_headers_folder();

/// Whether a function is of the runtime, the driver or one of NVIDIA's libraries.
bool is_nvidias(const std::string& symbol);
/// Whether versioned_source() defines it.
bool is_versioned(const std::string& symbol);
bool uses_openmp(const Recipe& recipe);

}  // namespace pmpp
