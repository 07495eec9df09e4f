/// @file
/// What the stand-ins for cuBLAS and cuSPARSE share. They need none of NVIDIA's headers: enums are plain numbers here.
#pragma once

#include "base/narrow_float.h"
#include "runner/stand_in/calls.h"

namespace pmpp::stand_in {

using Formula = call::Algebra::Formula;

struct LibraryHandle {
  cudaStream_t stream = cudaStreamLegacy;
  int pointer_mode = 0;  ///< 1 if scalars lie on the device
  int math_mode = 0;

  /// Nothing if it is null or, where the host is to read it, the device's.
  std::optional<Scalar> scalar(const void* pointer, u32 type) const {
    if (pointer_mode != 0) return Scalar{0, address_of(pointer), type};
    if (pointer == nullptr) return std::nullopt;
    if (is_device_address(address_of(pointer)) && describe_pointer("", pointer).memory == Memory::Device)
      return std::nullopt;
    switch (type) {
      case CUDA_R_16F: return Scalar{half_to_float(*static_cast<const u16*>(pointer))};
      case CUDA_R_32I: return Scalar{static_cast<double>(*static_cast<const s32*>(pointer))};
      case CUDA_R_64F: return Scalar{*static_cast<const double*>(pointer)};
      default: return Scalar{*static_cast<const float*>(pointer)};
    }
  }

  /// Queues the call with these factors, each of which may be absent. It gives the runtime's error.
  cudaError_t queue(std::string_view name, call::Algebra call, u32 type, std::optional<const void*> alpha,
                    std::optional<const void*> beta) const {
    for (auto [given, own] : {std::pair(alpha, &call.alpha), std::pair(beta, &call.beta)}) {
      const std::optional<Scalar> value = given ? scalar(*given, type) : *own;
      if (!value)
        return refuse(
            name, cudaErrorInvalidValue,
            "alpha or beta is not in the host's memory\nPass their addresses, or set the handle's pointer mode.");
      *own = *value;
    }
    call.stream = id_of(stream);
    return ask(name, call).error;
  }
};

/// A library's own mistakes are in its status, and leave the runtime's last error alone.
inline int reject(std::string_view name, int status, const std::string& why) {
  const cudaError_t before = last_error();
  refuse(name, cudaErrorInvalidValue, why);
  last_error() = before;
  return status;
}

}  // namespace pmpp::stand_in
