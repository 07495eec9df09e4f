// components: label[v] is the least vertex that edges connect to v, in either direction.
// The task and its hints: chapters/16-graphs/components.md
#include <cuda_runtime.h>

__global__ void join(const int* from, const int* to, int* parent, int edges) {
  // TODO: put the two ends of this thread's edge in one tree.
}

// Runs on the CPU. The arrays are in the GPU's memory.
extern "C" void solve(const int* from, const int* to, int* label, int vertices, int edges) {
  // TODO: make each vertex a tree of its own, launch join, and label each vertex with the root of its tree.
}
