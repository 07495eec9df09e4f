// vectoradd: c[i] = a[i] + b[i] for every i below n.
// The task and its hints: chapters/01-data-parallelism/vectoradd.md
#include <cuda_fp16.h>
#include <cuda_runtime.h>

__global__ void add(const half* a, const half* b, half* c, int n) {
  // TODO: work out which element is this thread's and, if that element exists, add it.
}

// Runs on the CPU. a, b and c point to the GPU's memory.
extern "C" void solve(const half* a, const half* b, half* c, int n) {
  // TODO: launch add with at least n threads: add<<<blocks, threads>>>(a, b, c, n);
}
