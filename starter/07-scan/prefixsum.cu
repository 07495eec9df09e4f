// prefixsum: y[i] = x[0] + x[1] + ... + x[i] for every i below n.
// The task and its hints: chapters/07-scan/prefixsum.md
#include <cuda_runtime.h>

__global__ void scan_tiles(const float* x, float* y, float* totals, int n) {
  // TODO: scan this block's tile of x into y, and store the tile's total in totals[blockIdx.x].
}

// Runs on the CPU. x and y point to the GPU's memory.
extern "C" void solve(const float* x, float* y, int n) {
  // TODO: allocate totals and launch scan_tiles. Then add to each tile the sum of all tiles before it.
}
