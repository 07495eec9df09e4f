// shortest_paths: distance[i][j] is the length of the shortest path from i to j, or -1 if there is none.
// The task and its hints: chapters/17-wavefronts/shortest_paths.md
#include <cuda_runtime.h>

__global__ void go_through(int* distance, int n, int k) {
  // TODO: shorten this thread's pair, if a path through vertex k is shorter.
}

// Runs on the CPU. weight and distance point to the GPU's memory.
extern "C" void solve(const int* weight, int* distance, int n) {
  // TODO: copy weight to distance, and launch go_through for each k. Once that passes, work in tiles.
}
