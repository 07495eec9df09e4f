// deinterleave: out[field * n + record] = in[record * fields + field].
// The task and its hints: chapters/14-performance/deinterleave.md
#include <cuda_runtime.h>

__global__ void deinterleave(const float* in, float* out, int n, int fields) {
  // TODO: load this block's records in the order in which they lie, and store them field by field.
}

// Runs on the CPU. in and out point to the GPU's memory.
extern "C" void solve(const float* in, float* out, int n, int fields) {
  // TODO: launch deinterleave, with a block for each few hundred records.
}
