// sort: y gets the n elements of x in ascending order.
// The task and its hints: chapters/08-sorting/sort.md
#include <cuda_runtime.h>

__global__ void sort_pass(const float* from, float* to, int n) {
  // TODO: one pass of a merge sort or a radix sort. Add the parameters and the other kernels that you need.
}

// Runs on the CPU. x and y point to the GPU's memory.
extern "C" void solve(const float* x, float* y, int n) {
  // TODO: allocate a spare array and launch the passes between it and y, so that the last one writes y.
}
