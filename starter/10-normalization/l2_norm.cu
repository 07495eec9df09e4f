// l2_norm: divide each row by the larger of its Euclidean length and eps.
// The task and its hints: chapters/10-normalization/l2_norm.md
#include <cuda_runtime.h>

// TODO: write a kernel that adds up a row's squares and then scales the row.

// Runs on the CPU. The pointers point to the GPU's memory.
extern "C" void solve(const float* x, float* y, int rows, int cols, float eps) {
  // TODO: launch it.
}
