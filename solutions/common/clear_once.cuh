/// @file
/// Clears an output in the launch that adds to it, which saves the launch of a memset. One warp of each block sees to
/// this while the others wait for their loads, so it adds nothing to the time.
///
/// The gates are scratch memory that starts shut and that each launch leaves shut. Launches that use them must not
/// overlap, and on one stream they do not.
#pragma once

#include "team.cuh"

constexpr int GATES = 1024;  // the most that gridDim.y may be
constexpr unsigned SHUT = 0, OPEN = 1;

static __device__ unsigned gates[GATES];

/// Whether this thread is in the block's last warp, which takes no share of the input.
__device__ inline bool is_doorkeeper() { return threadIdx.x >= blockDim.x - WARP; }

/// Sets `count` elements to zero, once for all the blocks that share this block's blockIdx.y. One whole warp of each
/// must call it. After the block's next barrier, any of its threads may add to them.
template <class T>
__device__ void clear_once(T* out, int count) {
  unsigned* const gate = &gates[blockIdx.y];
  const int lane = threadIdx.x % WARP;
  if (blockIdx.x == 0) {
    for (int i = lane; i < count; i += WARP) out[i] = 0;
    __syncwarp();  // The gate must not open before every lane has stored its zeros.
    if (lane == 0) asm volatile("st.release.gpu.global.u32 [%0], %1;" ::"l"(gate), "r"(OPEN) : "memory");
  }
  if (lane != 0) return;

  // Blocks start in order, so the one that opens the gate is running.
  unsigned state = blockIdx.x == 0 ? OPEN : SHUT;
  while (state == SHUT) asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(state) : "l"(gate) : "memory");
  // The gate counts the blocks that pass, and the last of them wraps it round to SHUT.
  atomicInc(gate, gridDim.x);
}
