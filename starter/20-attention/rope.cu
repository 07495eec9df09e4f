// rope: rotate each pair (i, i + dim / 2) of each head of each token by that token's angle i.
// The task and its hints: chapters/20-attention/rope.md
#include <cuda_fp16.h>
#include <cuda_runtime.h>

__global__ void rotate(const half* x, const float* cos, const float* sin, half* y, int tokens, int heads, int dim) {
  // TODO: find this thread's pair and its angle, rotate the pair in float, and store both halves.
}

// Runs on the CPU. All four pointers point to the GPU's memory.
extern "C" void solve(const half* x, const float* cos, const float* sin, half* y, int tokens, int heads, int dim) {
  // TODO: launch rotate so that neighbouring threads take neighbouring pairs.
}
