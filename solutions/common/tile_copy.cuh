// Copies from global to shared memory that bypass the registers and run while the thread goes on (cp.async).
// Before compute capability 8.0 there is no such instruction, and each copy is a load and a store.
#pragma once

#include <cuda_runtime.h>

#include <type_traits>

/// The 32-bit address by which PTX names a place in shared memory.
__device__ inline unsigned shared_address(const void* pointer) { return __cvta_generic_to_shared(pointer); }

/// Starts to copy BYTES, aligned to BYTES at both ends. Unless `inside`, it reads nothing and writes zeros.
template <int BYTES>
__device__ void start_copy(void* to, const void* from, bool inside) {
  static_assert(BYTES == 4 || BYTES == 16);
#if __CUDA_ARCH__ < 800
  using Piece = std::conditional_t<BYTES == 16, float4, float>;
  *static_cast<Piece*>(to) = inside ? __ldg(static_cast<const Piece*>(from)) : Piece{};
#else
  const int bytes_read = inside ? BYTES : 0;
  if constexpr (BYTES == 16) {  // NOLINT(bugprone-branch-clone): it does not read the assembly
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(shared_address(to)), "l"(from), "r"(bytes_read)
                 : "memory");
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(shared_address(to)), "l"(from), "r"(bytes_read)
                 : "memory");
  }
#endif
}

/// Makes one group of the copies that this thread has started since the last group. It may be empty.
__device__ inline void close_copy_group() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

/// Waits for all but the latest PENDING groups of this thread. To see other threads' copies, add a barrier.
template <int PENDING>
__device__ void wait_for_copy_groups() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(PENDING) : "memory");
#endif
}
