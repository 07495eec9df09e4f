// log_softmax: y[r][c] = x[r][c] - logsumexp(row r).
// The task and its hints: chapters/09-softmax/log_softmax.md
#include <cuda_runtime.h>

// TODO: write a kernel that finds a row's log-sum-exp and then subtracts it from every element.

// Runs on the CPU. The pointers point to the GPU's memory.
extern "C" void solve(const float* x, float* y, int rows, int cols) {
  // TODO: launch it.
}
