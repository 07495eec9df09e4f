// bfs: level[v] is the fewest edges that lead from source to v, or -1 if none do.
// The task and its hints: chapters/16-graphs/bfs.md
#include <cuda_runtime.h>

__global__ void expand(const int* edge_start, const int* target, int* level, const int* frontier, int size, int* next,
                       int* next_size, int depth) {
  // TODO: follow the edges of the frontier. Give each new vertex its level, and add it to the next frontier.
  // Then share the hubs out. Change the parameters and add kernels as you need.
}

// Runs on the CPU. The arrays are in the GPU's memory.
extern "C" void solve(const int* edge_start, const int* target, int* level, int vertices, int edges, int source) {
  // TODO: set every level to -1 and the source's to 0. Then launch expand until the frontier is empty.
  // cudaMemset sets bytes, and an int whose bytes are all 0xff is -1.
}
