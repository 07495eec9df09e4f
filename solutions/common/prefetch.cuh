/// @file
/// Keeps memory busy while blocks wait or compute. Each block asks for the input of a later block to be brought into
/// the L2 cache, which takes no register and no shared memory, and which nothing waits for.
#pragma once

#include <algorithm>

#include "launch_sizes.cuh"

constexpr int CACHE_LINE = 128;
// Prefetching runs ahead by this fraction of the cache. Much further, and lines are evicted before they are used.
constexpr int CACHE_FRACTION = 12;

/// How far ahead to prefetch, in blocks that each read `bytes`.
inline int blocks_ahead(int bytes) {
  return std::max(gpu_attribute(cudaDevAttrL2CacheSize) / CACHE_FRACTION / bytes, 1);
}

__device__ inline void prefetch(const void* address) { asm volatile("prefetch.global.L2 [%0];" ::"l"(address)); }

/// Prefetches the elements from `first` up to `end`, shared among the threads along x.
template <class T>
__device__ void prefetch_range(const T* array, int first, int end) {
  constexpr int STEP = CACHE_LINE / sizeof(T);
#pragma unroll 1
  for (int i = first + threadIdx.x * STEP; i < end; i += blockDim.x * STEP) prefetch(&array[i]);
}
