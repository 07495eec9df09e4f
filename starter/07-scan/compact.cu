// compact: out gets the elements of x that are above threshold, in order, and *count gets their number.
// The task and its hints: chapters/07-scan/compact.md
#include <cuda_runtime.h>

__global__ void count_kept(const float* x, int* counts, int n, float threshold) {
  // TODO: store in counts[blockIdx.x] how many elements of this block's tile are kept.
}

__global__ void copy_kept(const float* x, float* out, const int* starts, int n, float threshold) {
  // TODO: copy the tile's kept elements, in order, to out[starts[blockIdx.x]] onwards.
}

// Runs on the CPU. x, out and count point to the GPU's memory.
extern "C" void solve(const float* x, float* out, int* count, int n, float threshold) {
  // TODO: launch count_kept, scan the counts, and launch copy_kept. Write *count too.
}
