// vectorsum: *sum = x[0] + x[1] + ... + x[n - 1].
// The task and its hints: chapters/06-reduction/vectorsum.md
#include <cuda_runtime.h>

__global__ void add_up(const float* x, float* sum, int n) {
  // TODO: add up this block's part of x, then have one thread add that total to *sum.
}

// Runs on the CPU. x and sum point to the GPU's memory.
extern "C" void solve(const float* x, float* sum, int n) {
  // TODO: *sum holds garbage, so clear it with cudaMemset. Then launch add_up.
}
