/// @file
/// The runner's hold on a real GPU. The driver is loaded at run time, so that the runner also starts without one.
#pragma once

#include <cuda.h>

#include <stdexcept>
#include <string>

#include "runner/commands.h"

#define PMPP_SPELLING(name) #name
/// The driver's function of this name, in the version that cuda.h gives it.
#define PMPP_DRIVER(name) reinterpret_cast<decltype(&(name))>(pmpp::runner::driver_function(PMPP_SPELLING(name)))

namespace pmpp::runner {

struct GpuError : std::runtime_error {
  GpuError(const std::string& message, Status how) : std::runtime_error(message), status(how) {}
  Status status;
};

/// These throw GpuError.
void* driver_function(const char* name);
void require(CUresult result);

CUdevice first_device();

/// Prints lines of `key value`: the driver's CUDA version, and the first GPU's name and compute capability.
void describe_gpu();

/// Makes current the context that the CUDA runtime will use too.
void open_gpu();
/// Carries out an action that calls no `solve`, and gives its result.
std::uint64_t move_memory(const Instruction& instruction);

}  // namespace pmpp::runner
