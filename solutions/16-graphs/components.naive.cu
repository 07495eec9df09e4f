// components, first attempt: every edge passes the lesser of its labels on, until no label changes.
#include <cuda_runtime.h>

constexpr int THREADS = 256;

__global__ void name_vertices(int* label, int vertices) {
  const int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v < vertices) label[v] = v;
}

__global__ void spread(const int* from, const int* to, int* label, int edges, int* changed) {
  const int e = blockIdx.x * blockDim.x + threadIdx.x;
  if (e >= edges) return;
  const volatile int* current = label;  // Other threads are writing it.
  const int a = current[from[e]], b = current[to[e]];
  if (a == b) return;
  atomicMin(&label[a < b ? to[e] : from[e]], min(a, b));
  atomicExch(changed, 1);
}

extern "C" void solve(const int* from, const int* to, int* label, int vertices, int edges) {
  name_vertices<<<(vertices + THREADS - 1) / THREADS, THREADS>>>(label, vertices);
  int* changed;
  cudaMallocAsync(&changed, sizeof(int), 0);
  for (int again = edges; again != 0;) {
    cudaMemsetAsync(changed, 0, sizeof(int));
    spread<<<(edges + THREADS - 1) / THREADS, THREADS>>>(from, to, label, edges, changed);
    cudaMemcpy(&again, changed, sizeof(int), cudaMemcpyDeviceToHost);
  }
  cudaFreeAsync(changed, 0);
}
