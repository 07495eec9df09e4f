// segmented_scan: y[i] = x[i] where heads[i] is not 0 or i is 0, and y[i - 1] + x[i] elsewhere.
// The task and its hints: chapters/07-scan/segmented_scan.md
#include <cuda_runtime.h>

__global__ void scan_tiles(const float* x, const unsigned char* heads, float* y, int n) {
  // TODO: scan this block's tile into y. Add parameters for what later tiles need to know about it.
}

// Runs on the CPU. x, heads and y point to the GPU's memory.
extern "C" void solve(const float* x, const unsigned char* heads, float* y, int n) {
  // TODO: launch scan_tiles. Then finish the segments that cross from one tile into the next.
}
