// union_index: count the tags of each tile, scan the counts of each kind, then number each tile's elements in order.
#include <cuda_runtime.h>

#include <cstdint>

constexpr int WARP = 32;
constexpr int MOST_KINDS = 128;
constexpr int TILE = 1024;
constexpr unsigned ALL_LANES = 0xffffffff;

// One block for each tile, one thread for each kind. The table has a row for each kind and a column for each tile.
__global__ void count_tags(const int8_t* tags, int* table, int n, int kinds) {
  __shared__ int seen[MOST_KINDS];
  seen[threadIdx.x] = 0;
  __syncthreads();  // No thread may add to a counter before it is cleared.

  const int first = blockIdx.x * TILE;
  const int end = min(first + TILE, n);
  for (int i = first + threadIdx.x; i < end; i += MOST_KINDS) atomicAdd(&seen[tags[i]], 1);
  __syncthreads();  // No counter may be read while others still add to it.
  if (threadIdx.x < kinds) table[threadIdx.x * gridDim.x + blockIdx.x] = seen[threadIdx.x];
}

// One warp for each kind. Replaces every count by the sum of those in earlier tiles, and reports the kind's total.
__global__ void scan_kinds(int* table, int64_t* counts, int tiles) {
  int* row = table + blockIdx.x * tiles;
  const int lane = threadIdx.x;
  int carry = 0;
  for (int first = 0; first < tiles; first += WARP) {
    const int tile = first + lane;
    const int count = tile < tiles ? row[tile] : 0;
    int inclusive = count;
    for (int distance = 1; distance < WARP; distance *= 2) {
      const int lower = __shfl_up_sync(ALL_LANES, inclusive, distance);
      if (lane >= distance) inclusive += lower;
    }
    if (tile < tiles) row[tile] = carry + inclusive - count;
    carry += __shfl_sync(ALL_LANES, inclusive, WARP - 1);
  }
  if (lane == 0) counts[blockIdx.x] = carry;
}

// One warp for each tile. It takes the elements in order, 32 at a time.
__global__ void number(const int8_t* tags, const int* table, int64_t* index, int n, int kinds) {
  __shared__ int seen[MOST_KINDS];
  const int lane = threadIdx.x;
  for (int kind = lane; kind < kinds; kind += WARP) seen[kind] = table[kind * gridDim.x + blockIdx.x];

  const int first = blockIdx.x * TILE;
  const int end = min(first + TILE, n);
  for (int batch = first; batch < end; batch += WARP) {
    const bool live = batch + lane < end;
    const int tag = live ? tags[batch + lane] : -1;
    const unsigned peers = __match_any_sync(ALL_LANES, tag);
    const int rank = __popc(peers & ((1u << lane) - 1));
    __syncwarp();  // seen[tag] was last written by another lane.
    if (live) index[batch + lane] = seen[tag] + rank;
    __syncwarp();  // All the peers must have read seen[tag] before the first of them advances it.
    if (live && rank == 0) seen[tag] += __popc(peers);
  }
}

extern "C" void solve(const int8_t* tags, int64_t* index, int64_t* counts, int n, int kinds) {
  const int tiles = (n + TILE - 1) / TILE;
  int* table;
  cudaMallocAsync(&table, kinds * tiles * sizeof(int), 0);
  count_tags<<<tiles, MOST_KINDS>>>(tags, table, n, kinds);
  scan_kinds<<<kinds, WARP>>>(table, counts, tiles);
  number<<<tiles, WARP>>>(tags, table, index, n, kinds);
  cudaFreeAsync(table, 0);
}
