// expect: pass
// Rounds in which roots hook under lesser ones and the trees are flattened. No launch reads what it writes.
__global__ void start(int* label, int vertices) {
  const int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v < vertices) label[v] = v;
}

__global__ void hook(const int* from, const int* to, const int* label, int* parent, int edges, int* changed) {
  const int e = blockIdx.x * blockDim.x + threadIdx.x;
  if (e >= edges) return;
  const int a = label[from[e]], b = label[to[e]];
  if (a == b) return;
  atomicMin(&parent[max(a, b)], min(a, b));
  *changed = 1;
}

__global__ void flatten(const int* parent, int* label, int vertices) {
  const int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v >= vertices) return;
  int root = v;
  while (parent[root] != root) root = parent[root];
  label[v] = root;
}

extern "C" void solve(const int* from, const int* to, int* label, int vertices, int edges) {
  int *parent, *changed;
  cudaMalloc(&parent, vertices * sizeof(int));
  cudaMalloc(&changed, sizeof(int));
  start<<<vertices / 256 + 1, 256>>>(label, vertices);
  for (int again = 1; again != 0;) {
    cudaMemset(changed, 0, sizeof(int));
    cudaMemcpy(parent, label, vertices * sizeof(int), cudaMemcpyDeviceToDevice);
    hook<<<edges / 256 + 1, 256>>>(from, to, label, parent, edges, changed);
    flatten<<<vertices / 256 + 1, 256>>>(parent, label, vertices);
    cudaMemcpy(&again, changed, sizeof(int), cudaMemcpyDeviceToHost);
  }
  cudaFree(changed);
  cudaFree(parent);
}
