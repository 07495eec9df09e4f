// merge: out gets the m elements of a and the n elements of b, in ascending order. Both inputs are ascending.
// The task and its hints: chapters/08-sorting/merge.md
#include <cuda_runtime.h>

__global__ void merge_tiles(const float* a, const float* b, float* out, int m, int n) {
  // TODO: find which parts of a and b make up this block's part of out, and merge them.
}

// Runs on the CPU. a, b and out point to the GPU's memory.
extern "C" void solve(const float* a, const float* b, float* out, int m, int n) {
  // TODO: launch merge_tiles with enough blocks for m + n outputs. Either array may be empty.
}
