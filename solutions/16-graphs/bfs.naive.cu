// bfs, first attempt: in every level, a thread for each vertex asks whether it is its turn.
#include <cuda_runtime.h>

constexpr int THREADS = 256;

__global__ void push_level(const int* edge_start, const int* target, int* level, int vertices, int depth, int* found) {
  const int v = blockIdx.x * blockDim.x + threadIdx.x;
  const volatile int* current = level;  // Other threads are writing it.
  if (v >= vertices || current[v] != depth) return;
  for (int e = edge_start[v]; e < edge_start[v + 1]; ++e) {
    if (current[target[e]] != -1) continue;
    atomicExch(&level[target[e]], depth + 1);
    atomicExch(found, 1);
  }
}

extern "C" void solve(const int* edge_start, const int* target, int* level, int vertices, int edges, int source) {
  int* found;
  cudaMallocAsync(&found, sizeof(int), 0);
  cudaMemsetAsync(level, 0xff, vertices * sizeof(int));  // All bits set is -1.
  cudaMemsetAsync(level + source, 0, sizeof(int));
  for (int depth = 0, more = 1; more != 0; ++depth) {
    cudaMemsetAsync(found, 0, sizeof(int));
    push_level<<<(vertices + THREADS - 1) / THREADS, THREADS>>>(edge_start, target, level, vertices, depth, found);
    cudaMemcpy(&more, found, sizeof(int), cudaMemcpyDeviceToHost);
  }
  cudaFreeAsync(found, 0);
}
