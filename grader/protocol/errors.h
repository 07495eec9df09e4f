/// @file
/// The names of the runtime's errors, and what it says of them.
#pragma once

#include <driver_types.h>

namespace pmpp {

/// These last as long as the process.
const char* error_name(cudaError_t error);
const char* error_description(cudaError_t error);

}  // namespace pmpp
