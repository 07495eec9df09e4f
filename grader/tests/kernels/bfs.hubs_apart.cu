// Two queues: a thread takes each vertex that has few edges, and a block each of the others.
// variant: BLOCKS=8192 THREADS=512; sound
// variant: BLOCKS=2048 THREADS=2; slow: idle lanes
// variant: BLOCKS=4 THREADS=256; slow: too few warps
#include <algorithm>

constexpr int BLOCKS = 8192;
constexpr int THREADS = 512;
constexpr int HUB = 128;

struct Search {
  const int *edge_start, *target;
  int *level, *plain, *hubs, *tails;
};

__device__ void visit(const Search& s, int v, int depth) {
  if (*static_cast<volatile int*>(&s.level[v]) != -1 || atomicCAS(&s.level[v], -1, depth) != -1) return;
  if (s.edge_start[v + 1] - s.edge_start[v] < HUB) {
    s.plain[atomicAdd(&s.tails[0], 1)] = v;
  } else {
    s.hubs[atomicAdd(&s.tails[1], 1)] = v;
  }
}

__global__ void start(Search s, int source) { visit(s, source, 0); }

__global__ void expand_plain(Search s, int head, int tail, int depth) {
  for (int k = head + blockIdx.x * THREADS + threadIdx.x; k < tail; k += gridDim.x * THREADS) {
    const int v = s.plain[k], stop = s.edge_start[v + 1];
    for (int e = s.edge_start[v]; e < stop; ++e) visit(s, s.target[e], depth);
  }
}

__global__ void expand_hubs(Search s, int head, int tail, int depth) {
  for (int k = head + blockIdx.x; k < tail; k += gridDim.x) {
    const int v = s.hubs[k], stop = s.edge_start[v + 1];
    for (int e = s.edge_start[v] + threadIdx.x; e < stop; e += THREADS) visit(s, s.target[e], depth);
  }
}

extern "C" void solve(const int* edge_start, const int* target, int* level, int vertices, int edges, int source) {
  Search s{edge_start, target, level, nullptr, nullptr, nullptr};
  cudaMallocAsync(&s.plain, vertices * sizeof(int), 0);
  cudaMallocAsync(&s.hubs, (edges / HUB + 1) * sizeof(int), 0);
  cudaMallocAsync(&s.tails, sizeof(int2), 0);
  cudaMemsetAsync(s.tails, 0, sizeof(int2));
  cudaMemsetAsync(level, 0xff, vertices * sizeof(int));
  start<<<1, 1>>>(s, source);
  int2 head{0, 0}, tail{0, 0};
  for (int depth = 1;; ++depth, head = tail) {
    cudaMemcpy(&tail, s.tails, sizeof tail, cudaMemcpyDeviceToHost);
    const int plain = tail.x - head.x, hubs = tail.y - head.y;
    if (plain + hubs == 0) break;
    if (plain > 0) expand_plain<<<std::min(BLOCKS, plain / THREADS + 1), THREADS>>>(s, head.x, tail.x, depth);
    if (hubs > 0) expand_hubs<<<std::min(BLOCKS, hubs), THREADS>>>(s, head.y, tail.y, depth);
  }
  cudaFreeAsync(s.tails, 0);
  cudaFreeAsync(s.hubs, 0);
  cudaFreeAsync(s.plain, 0);
}
