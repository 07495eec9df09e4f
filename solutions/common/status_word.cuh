/// @file
/// Messages between the blocks of a running kernel. A state and a 32-bit value share one word, so no reader can see one
/// without the other, and neither side needs a fence.
#pragma once

#include "pack.cuh"

/// Memory filled with zeros holds messages whose state is EMPTY.
using Status = unsigned long long;
constexpr unsigned EMPTY = 0, DELIVERED = 1;

template <class T>
__device__ void post(Status* to, unsigned state, T value) {
  const Status status = Status{state} << 32 | same_bits<unsigned>(value);
  asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(to), "l"(status) : "memory");
}

/// Reads from the L2 cache, where every multiprocessor's stores meet. A plain load could see a stale copy for ever.
__device__ inline Status peek(const Status* from) {
  Status status;
  asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(status) : "l"(from) : "memory");
  return status;
}

__device__ inline unsigned state_of(Status status) { return status >> 32; }

/// Waits until the message is no longer EMPTY.
__device__ inline Status await(const Status* from) {
  Status status = peek(from);
  while (state_of(status) == EMPTY) status = peek(from);
  return status;
}

template <class T>
__device__ T value_of(Status status) {
  return same_bits<T>(static_cast<unsigned>(status));
}

/// Calls `launch` with `count` EMPTY messages in scratch memory.
template <class Launch>
void with_statuses(int count, Launch launch) {
  Status* statuses;
  cudaMallocAsync(&statuses, count * sizeof(Status), nullptr);
  cudaMemsetAsync(statuses, 0, count * sizeof(Status));
  launch(statuses);
  cudaFreeAsync(statuses, nullptr);
}
