// expect: pass
// misses: balanced
// Each block has a queue in shared memory. A thread that finds it full sets its size back with a plain store.
constexpr int THREADS = 256;
constexpr int ROOM = 1024;

__global__ void expand(const int* edge_start, const int* target, int* level, int* queue, int head, int end, int* tail,
                       int depth) {
  __shared__ int finds[ROOM];
  __shared__ int size, start;
  if (threadIdx.x == 0) size = 0;
  __syncthreads();
  if (const int k = head + blockIdx.x * THREADS + threadIdx.x; k < end) {
    const int v = queue[k];
    for (int e = edge_start[v]; e < edge_start[v + 1]; ++e) {
      if (atomicCAS(&level[target[e]], -1, depth) != -1) continue;
      const int place = atomicAdd(&size, 1);
      if (place < ROOM) {
        finds[place] = target[e];
      } else {
        size = ROOM;
        queue[atomicAdd(tail, 1)] = target[e];
      }
    }
  }
  __syncthreads();
  if (threadIdx.x == 0) start = atomicAdd(tail, size);
  __syncthreads();
  for (int i = threadIdx.x; i < size; i += THREADS) queue[start + i] = finds[i];
}

extern "C" void solve(const int* edge_start, const int* target, int* level, int vertices, int edges, int source) {
  int *queue, *tail, end = 1;
  cudaMalloc(&queue, vertices * sizeof(int));
  cudaMalloc(&tail, sizeof(int));
  cudaMemset(level, 0xff, vertices * sizeof(int));
  cudaMemset(level + source, 0, sizeof(int));
  cudaMemcpy(queue, &source, sizeof(int), cudaMemcpyHostToDevice);
  cudaMemcpy(tail, &end, sizeof(int), cudaMemcpyHostToDevice);
  for (int head = 0, depth = 1; head < end; ++depth) {
    expand<<<(end - head + THREADS - 1) / THREADS, THREADS>>>(edge_start, target, level, queue, head, end, tail, depth);
    head = end;
    cudaMemcpy(&end, tail, sizeof(int), cudaMemcpyDeviceToHost);
  }
  cudaFree(tail);
  cudaFree(queue);
}
