// collatz: steps[i] is the number of steps from start[i] to 1. A step halves an even x, and takes an odd one to 3x + 1.
// The task and its hints: chapters/14-performance/collatz.md
#include <cuda_runtime.h>

__global__ void count_steps(const unsigned* start, int* steps, int n) {
  // TODO: count the steps of each start, in 64-bit arithmetic. Then keep quick starts from waiting for slow ones.
}

// Runs on the CPU. start and steps point to the GPU's memory.
extern "C" void solve(const unsigned* start, int* steps, int n) {
  // TODO: launch count_steps.
}
