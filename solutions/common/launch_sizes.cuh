// What host code needs to size a launch.
#pragma once

#include <cuda_runtime.h>

/// How many pieces of `size` it takes to cover `total`.
__host__ __device__ constexpr int pieces(int total, int size) { return (total + size - 1) / size; }

/// One property of the current GPU.
inline int gpu_attribute(cudaDeviceAttr attribute) {
  int device = 0, value = 0;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&value, attribute, device);
  return value;
}

/// Whether a block can have so much shared memory here: 64 KB on a T4, and 227 KB on an H100.
inline bool fits_shared(int bytes) { return bytes <= gpu_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin); }

/// A kernel must ask before it is launched with more than 48 KB of shared memory.
template <class Kernel>
void allow_shared_bytes(Kernel kernel, int bytes) {
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
}
