// pipeline: host_out[i] is host_in[i] after `rounds` rounds of x = x / 2 + 1 / 4.
// The task and its hints: chapters/21-streams/pipeline.md
#include <cuda_runtime.h>

__global__ void settle(float* chunk, int n, int rounds) {
  // TODO: apply all the rounds to each of this chunk's n elements.
}

// Runs on the CPU. host_in and host_out point to pinned memory of the host.
extern "C" void solve(const float* host_in, float* host_out, int n, int rounds) {
  // TODO: copy the input to the GPU, launch settle, and copy the result back. Then do so in chunks that overlap.
}
