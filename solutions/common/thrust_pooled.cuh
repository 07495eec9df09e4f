/// @file
/// A Thrust execution policy whose scratch memory comes from the pool of `cudaMallocAsync`.
///
/// With `thrust::device`, an algorithm that needs scratch memory calls `cudaMalloc` and `cudaFree` each time, and the
/// GPU stands idle while the driver works.
#pragma once

#include <cuda_runtime.h>
#include <thrust/system/cuda/execution_policy.h>

#include <cstddef>
#include <new>

struct PoolAllocator {
  using value_type = char;

  static char* allocate(std::size_t bytes) {
    char* memory = nullptr;
    if (cudaMallocAsync(&memory, bytes, 0) != cudaSuccess) throw std::bad_alloc();
    return memory;
  }
  static void deallocate(char* memory, std::size_t /*bytes*/) { cudaFreeAsync(memory, 0); }
};

/// `par_nosync` waits for the GPU only where an algorithm has a result to give the host.
inline auto pooled() { return thrust::cuda::par_nosync(PoolAllocator{}); }
