// expect: pass
// misses: few passes
// A launch for each level, with plain loads and stores. They race, but every store of a launch has the same value.
__global__ void step(const int* edge_start, const int* target, int* level, int vertices, int depth, int* found) {
  const int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v >= vertices || level[v] != depth) return;
  for (int e = edge_start[v]; e < edge_start[v + 1]; ++e) {
    if (level[target[e]] == -1) {
      level[target[e]] = depth + 1;
      *found = 1;
    }
  }
}

extern "C" void solve(const int* edge_start, const int* target, int* level, int vertices, int edges, int source) {
  int* found;
  cudaMalloc(&found, sizeof(int));
  cudaMemset(level, 0xff, vertices * sizeof(int));
  cudaMemset(level + source, 0, sizeof(int));
  for (int depth = 0, more = 1; more != 0; ++depth) {
    cudaMemset(found, 0, sizeof(int));
    step<<<(vertices + 255) / 256, 256>>>(edge_start, target, level, vertices, depth, found);
    cudaMemcpy(&more, found, sizeof(int), cudaMemcpyDeviceToHost);
  }
  cudaFree(found);
}
