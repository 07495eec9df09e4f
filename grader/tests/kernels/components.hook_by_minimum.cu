// Trees are joined with atomicMin, and whoever displaces a parent goes on to join that. No path is shortened.
// variant: BLOCKS=8192 THREADS=256; sound
// variant: BLOCKS=8192 THREADS=1; slow: idle lanes
// variant: BLOCKS=16 THREADS=256; slow: too few warps
#include <algorithm>

constexpr int BLOCKS = 8192;
constexpr int THREADS = 256;

static int blocks_for(int count) { return std::min(BLOCKS, count / THREADS + 1); }

__device__ int root_of(const volatile int* parent, int v) {
  for (int up = parent[v]; up != v; up = parent[v]) v = up;
  return v;
}

__global__ void start(int* parent, int vertices) {
  for (int v = blockIdx.x * THREADS + threadIdx.x; v < vertices; v += gridDim.x * THREADS) parent[v] = v;
}

__global__ void hook(const int* from, const int* to, int* parent, int edges) {
  for (int e = blockIdx.x * THREADS + threadIdx.x; e < edges; e += gridDim.x * THREADS) {
    int a = root_of(parent, from[e]), b = root_of(parent, to[e]);
    while (a != b) {
      const int high = max(a, b);
      b = min(a, b);
      a = atomicMin(&parent[high], b);
      if (a == high) break;
    }
  }
}

__global__ void finish(const int* parent, int* label, int vertices) {
  for (int v = blockIdx.x * THREADS + threadIdx.x; v < vertices; v += gridDim.x * THREADS)
    label[v] = root_of(parent, v);
}

extern "C" void solve(const int* from, const int* to, int* label, int vertices, int edges) {
  int* parent;
  cudaMallocAsync(&parent, vertices * sizeof(int), 0);
  start<<<blocks_for(vertices), THREADS>>>(parent, vertices);
  hook<<<blocks_for(edges), THREADS>>>(from, to, parent, edges);
  finish<<<blocks_for(vertices), THREADS>>>(parent, label, vertices);
  cudaFreeAsync(parent, 0);
}
