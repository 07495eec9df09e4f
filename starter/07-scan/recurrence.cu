// recurrence: along each row, h[t] = a[t] * h[t - 1] + b[t], starting from 0.
// The task and its hints: chapters/07-scan/recurrence.md
#include <cuda_runtime.h>

__global__ void scan_rows(const float* a, const float* b, float* h, int cols) {
  // TODO: work through one row, with all of this block's threads.
}

// Runs on the CPU. a, b and h point to the GPU's memory.
extern "C" void solve(const float* a, const float* b, float* h, int rows, int cols) {
  // TODO: launch scan_rows.
}
