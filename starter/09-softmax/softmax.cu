// softmax: softmax along the middle axis of an outer x dim x inner array. y may be x.
// The task and its hints: chapters/09-softmax/softmax.md
#include <cuda_runtime.h>

// TODO: write a kernel that turns each line of dim elements, inner apart, into probabilities.

// Runs on the CPU. The pointers point to the GPU's memory.
extern "C" void solve(const float* x, float* y, int outer, int dim, int inner) {
  // TODO: launch it for all outer * inner lines.
}
