// bfs with a queue. It holds pieces of the vertices' lists of edges, so that a hub is shared among many warps.
#include <cuda_runtime.h>

constexpr int THREADS = 256;
constexpr int PIECE = 256;  // The most edges in a piece.
constexpr int TEAM = 8;     // The lanes that share a piece.
constexpr int TEAMS = THREADS / TEAM;
constexpr int UNREACHED = -1;

struct Piece {
  int first;
  int stop;
};

struct Search {
  const int* edge_start;
  const int* target;
  int* level;
  Piece* queue;  // Each level's pieces follow those of the level before.
  int* tail;
};

// Of all the threads that reach a vertex, one gives it its level and puts its edges in the queue.
__device__ void visit(const Search& search, int v, int depth) {
  // Most edges lead to a vertex that has been reached, and a load is cheaper than an atomic.
  if (*static_cast<volatile int*>(&search.level[v]) != UNREACHED) return;
  if (atomicCAS(&search.level[v], UNREACHED, depth) != UNREACHED) return;
  const int first = search.edge_start[v];
  const int stop = search.edge_start[v + 1];
  int slot = atomicAdd(search.tail, (stop - first + PIECE - 1) / PIECE);
  for (int e = first; e < stop; e += PIECE) search.queue[slot++] = {e, min(e + PIECE, stop)};
}

__global__ void visit_source(Search search, int source) { visit(search, source, 0); }

__global__ void expand(Search search, int head, int end, int depth) {
  const int slot = head + blockIdx.x * TEAMS + threadIdx.x / TEAM;
  if (slot >= end) return;
  const Piece piece = search.queue[slot];
  for (int e = piece.first + threadIdx.x % TEAM; e < piece.stop; e += TEAM) visit(search, search.target[e], depth);
}

extern "C" void solve(const int* edge_start, const int* target, int* level, int vertices, int edges, int source) {
  Search search{edge_start, target, level, nullptr, nullptr};
  // A vertex is queued once at most, and only its last piece can be short.
  cudaMallocAsync(&search.queue, (vertices + edges / PIECE) * sizeof(Piece), 0);
  cudaMallocAsync(&search.tail, sizeof(int), 0);
  cudaMemsetAsync(search.tail, 0, sizeof(int));
  cudaMemsetAsync(level, 0xff, vertices * sizeof(int));  // All bits set is UNREACHED.
  visit_source<<<1, 1>>>(search, source);

  int head = 0;
  for (int depth = 1;; ++depth) {
    int end = head;
    cudaMemcpy(&end, search.tail, sizeof end, cudaMemcpyDeviceToHost);
    if (end == head) break;
    expand<<<(end - head + TEAMS - 1) / TEAMS, THREADS>>>(search, head, end, depth);
    head = end;
  }
  cudaFreeAsync(search.tail, 0);
  cudaFreeAsync(search.queue, 0);
}
