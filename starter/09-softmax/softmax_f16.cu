// softmax_f16: softmax of halves along the middle axis, computed in float. y may be x.
// The task and its hints: chapters/09-softmax/softmax_f16.md
#include <cuda_fp16.h>
#include <cuda_runtime.h>

// TODO: write a softmax kernel that loads and stores half, and does all its arithmetic in float.

// Runs on the CPU. The pointers point to the GPU's memory.
extern "C" void solve(const half* x, half* y, int outer, int dim, int inner) {
  // TODO: launch it for all outer * inner lines.
}
