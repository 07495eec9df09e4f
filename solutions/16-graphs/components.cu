// components by union-find with no locks. The labels serve as the parents. A parent is always less than its child, so
// the trees have no cycles, and each one's root is its least vertex.
#include <cuda_runtime.h>

constexpr int THREADS = 256;

// Other threads change parents all the time. An old one will do: it is still in the same tree.
__device__ int parent_of(const int* parent, int v) { return *static_cast<const volatile int*>(&parent[v]); }

// On the way up, each vertex is moved under its grandparent, so that the next walk is half as long.
__device__ int find_root(int* parent, int v) {
  int up = parent_of(parent, v);
  while (up != v) {
    const int above = parent_of(parent, up);
    if (above != up) atomicMin(&parent[v], above);
    v = up;
    up = above;
  }
  return v;
}

__global__ void plant_trees(int* parent, int vertices) {
  const int v = blockIdx.x * THREADS + threadIdx.x;
  if (v < vertices) parent[v] = v;
}

__global__ void join_trees(const int* from, const int* to, int* parent, int edges) {
  const int e = blockIdx.x * THREADS + threadIdx.x;
  if (e >= edges) return;
  int a = find_root(parent, from[e]);
  int b = find_root(parent, to[e]);
  while (a != b) {
    const int greater = max(a, b);
    b = min(a, b);
    const int old = atomicCAS(&parent[greater], greater, b);
    if (old == greater) return;
    a = find_root(parent, old);  // Another thread gave it a parent first.
  }
}

// Walks still pass through v. With atomicMin, none of them can replace the root by a vertex below it.
__global__ void flatten_trees(int* parent, int vertices) {
  const int v = blockIdx.x * THREADS + threadIdx.x;
  if (v < vertices) atomicMin(&parent[v], find_root(parent, v));
}

extern "C" void solve(const int* from, const int* to, int* label, int vertices, int edges) {
  const int blocks = (vertices + THREADS - 1) / THREADS;
  plant_trees<<<blocks, THREADS>>>(label, vertices);
  if (edges == 0) return;
  join_trees<<<(edges + THREADS - 1) / THREADS, THREADS>>>(from, to, label, edges);
  flatten_trees<<<blocks, THREADS>>>(label, vertices);
}
