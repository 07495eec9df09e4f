// nbody: accel[i] is the sum over j of mass[j] * d / (|d|^2 + softening^2)^1.5, where d leads from body i to body j.
// The task and its hints: chapters/14-performance/nbody.md
#include <cuda_runtime.h>

__global__ void accelerate(const float4* bodies, float4* accel, int n, float softening) {
  // TODO: add up the pull of every body on this thread's bodies. A body's mass is its w, and accel's w must be 0.
}

// Runs on the CPU. bodies and accel point to the GPU's memory.
extern "C" void solve(const float4* bodies, float4* accel, int n, float softening) {
  // TODO: launch accelerate.
}
