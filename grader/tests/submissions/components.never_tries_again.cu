// expect: wrong-result
// If another thread gives the root a parent first, the edge is lost.
__device__ int root_of(const volatile int* parent, int v) {
  for (int up = parent[v]; up != v; up = parent[v]) v = up;
  return v;
}

__global__ void start(int* parent, int vertices) {
  const int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v < vertices) parent[v] = v;
}

__global__ void join(const int* from, const int* to, int* parent, int edges) {
  const int e = blockIdx.x * blockDim.x + threadIdx.x;
  if (e >= edges) return;
  const int a = root_of(parent, from[e]), b = root_of(parent, to[e]);
  atomicCAS(&parent[max(a, b)], max(a, b), min(a, b));
}

__global__ void finish(int* parent, int vertices) {
  const int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v < vertices) atomicMin(&parent[v], root_of(parent, v));
}

extern "C" void solve(const int* from, const int* to, int* label, int vertices, int edges) {
  start<<<vertices / 256 + 1, 256>>>(label, vertices);
  join<<<edges / 256 + 1, 256>>>(from, to, label, edges);
  finish<<<vertices / 256 + 1, 256>>>(label, vertices);
}
