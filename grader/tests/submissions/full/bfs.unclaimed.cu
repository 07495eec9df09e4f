// expect: race
// Two threads can both find a vertex unreached, and both queue it.
__global__ void expand(const int* edge_start, const int* target, int* level, int* queue, int head, int end, int* tail,
                       int depth) {
  const int k = head + blockIdx.x * blockDim.x + threadIdx.x;
  if (k >= end) return;
  const int v = queue[k];
  for (int e = edge_start[v]; e < edge_start[v + 1]; ++e) {
    if (level[target[e]] != -1) continue;
    level[target[e]] = depth;  // <- here
    queue[atomicAdd(tail, 1)] = target[e];
  }
}

extern "C" void solve(const int* edge_start, const int* target, int* level, int vertices, int edges, int source) {
  int *queue, *tail, end = 1;
  cudaMalloc(&queue, (edges + 1) * sizeof(int));
  cudaMalloc(&tail, sizeof(int));
  cudaMemset(level, 0xff, vertices * sizeof(int));
  cudaMemset(level + source, 0, sizeof(int));
  cudaMemcpy(queue, &source, sizeof(int), cudaMemcpyHostToDevice);
  cudaMemcpy(tail, &end, sizeof(int), cudaMemcpyHostToDevice);
  for (int head = 0, depth = 1; head < end; ++depth) {
    expand<<<(end - head + 255) / 256, 256>>>(edge_start, target, level, queue, head, end, tail, depth);
    head = end;
    cudaMemcpy(&end, tail, sizeof(int), cudaMemcpyDeviceToHost);
  }
  cudaFree(tail);
  cudaFree(queue);
}
