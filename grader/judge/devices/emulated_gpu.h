/// @file
/// The emulator as another GPU than the one that submissions are checked on.
#pragma once

#include "judge/devices/backend.h"

namespace pmpp {

/// Host code is told the limits of `gpu`, and launches are held to them. The code is still that of the build.
std::unique_ptr<Backend> emulator_backend(const BackendOptions& options, const emulator::GpuModel& gpu);

}  // namespace pmpp
