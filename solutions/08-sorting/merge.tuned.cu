// merge should be limited by memory bandwidth, but in the reference every block first waits for a binary search in
// global memory. Here one small kernel makes all those searches at once. The merging blocks then copy their inputs
// straight into shared memory, 16 bytes at a time, and merge with one load and no bounds check for each output.
#include <cuda_pipeline.h>

#include "../common/pack.cuh"
#include "../common/prefetch.cuh"

constexpr int THREADS = 256;
constexpr int RUN = 31;  // Outputs for each thread. Odd, so that a warp's runs start in 32 different banks.
constexpr int SEARCH_THREADS = 64;

constexpr int TILE = THREADS * RUN;
constexpr int WIDTH = FULL_PACK<float>;

// How many of the first k outputs come from a. A tie goes to a. The answer is found one bit at a time from the top, so
// different searches probe the same round positions, and most find them in the cache.
__device__ int taken_from_a(const float* a, int m, const float* b, int n, int k) {
  const int least = k - n, most = min(k, m);
  int taken = 0;
  for (int bit = 1 << (31 - __clz(m | 1)); bit > 0; bit /= 2) {
    const int more = taken + bit;
    if (more <= least || (more <= most && a[more - 1] <= b[k - more])) taken = more;
  }
  return taken;
}

// cuts[t] is how many of the outputs before tile t come from a.
__global__ void find_cuts(const float* a, const float* b, int m, int n, int* cuts, int tiles) {
  const int tile = blockIdx.x * SEARCH_THREADS + threadIdx.x;
  if (tile <= tiles) cuts[tile] = taken_from_a(a, m, b, n, min(tile * TILE, m + n));
}

// Starts copying `size` keys from `keys[first]` on to a place near `room`, and returns that place. It lies as far into
// a pack as the first key does, so that all but the two ends can go in whole packs.
__device__ float* stage(float* room, const float* keys, int first, int size) {
  float* const to = room + first % WIDTH;
  const float* const from = keys + first;
  const int t = threadIdx.x;
  const int head = min(-first & (WIDTH - 1), size), tail = size - (size - head) % WIDTH;
#pragma unroll 1
  for (int i = head + t * WIDTH; i < tail; i += THREADS * WIDTH) __pipeline_memcpy_async(&to[i], &from[i], PACK_BYTES);
  if (t < head) __pipeline_memcpy_async(&to[t], &from[t], sizeof(float));
  if (tail + t < size) __pipeline_memcpy_async(&to[tail + t], &from[tail + t], sizeof(float));
  return to;
}

// Merges the RUN outputs from the k-th on. Each array ends in a key that loses to all the real keys of the other.
__device__ void merge_run(const float* a, int m, const float* b, int n, int k, float (&run)[RUN]) {
  const int taken = taken_from_a(a, m, b, n, k);
  a += taken;
  b += k - taken;

  float from_a = *a, from_b = *b;
#pragma unroll
  for (float& output : run) {
    const bool take_a = from_a <= from_b;
    output = take_a ? from_a : from_b;
    const float next = *(take_a ? ++a : ++b);
    (take_a ? from_a : from_b) = next;
  }
}

__global__ void __launch_bounds__(THREADS)
    merge_tiles(const float* a, const float* b, float* out, int total, const int* cuts, int ahead) {
  alignas(PACK_BYTES) __shared__ float keys[TILE + RUN + 4 * WIDTH];  // with room for the end keys and for alignment
  const int t = threadIdx.x;
  const int first = blockIdx.x * TILE, size = min(TILE, total - first);
  const int a_first = cuts[blockIdx.x], a_size = cuts[blockIdx.x + 1] - a_first, b_size = size - a_size;

  // Stage.
  float* const a_keys = stage(keys, a, a_first, a_size);
  float* const b_keys = stage(keys + (a_size / WIDTH + 2) * WIDTH, b, first - a_first, b_size);
  __pipeline_commit();
  // Prefetch a later tile, which keeps memory busy while this one is merged.
  if (const int later = blockIdx.x + ahead; later < total / TILE) {
    prefetch_range(a, cuts[later], cuts[later + 1]);
    prefetch_range(b, later * TILE - cuts[later], (later + 1) * TILE - cuts[later + 1]);
  }
  // `from_a <= from_b` is false for the NaN after a, and true for any key of a against the infinity after b. A run in
  // the last tile may outlast both arrays, and then reads on through the infinities.
  if (t == 0) a_keys[a_size] = NAN;
  if (t <= RUN) b_keys[b_size + t] = INFINITY;
  __pipeline_wait_prior(0);
  __syncthreads();  // A thread merges keys that others copied.

  // Merge into registers, then put the runs in order where the inputs were.
  float run[RUN];
  merge_run(a_keys, a_size, b_keys, b_size, min(t * RUN, size), run);
  __syncthreads();  // No output may overwrite a key that another thread has yet to read.
#pragma unroll
  for (int i = 0; i < RUN; ++i) keys[t * RUN + i] = run[i];
  __syncthreads();  // A thread stores outputs that others merged.

  // Store.
  const int whole = size - size % WIDTH;
#pragma unroll 2
  for (int i = t * WIDTH; i < whole; i += THREADS * WIDTH) {
    store_pack(&out[first + i], reinterpret_cast<const Pack<float>&>(keys[i]));
  }
  if (whole + t < size) out[first + whole + t] = keys[whole + t];
}

extern "C" void solve(const float* a, const float* b, float* out, int m, int n) {
  if (m + n == 0) return;  // A launch with no blocks is an error.
  const int tiles = pieces(m + n, TILE);
  int* cuts;
  cudaMallocAsync(&cuts, (tiles + 1) * sizeof(int), nullptr);
  find_cuts<<<pieces(tiles + 1, SEARCH_THREADS), SEARCH_THREADS>>>(a, b, m, n, cuts, tiles);
  merge_tiles<<<tiles, THREADS>>>(a, b, out, m + n, cuts, blocks_ahead(TILE * sizeof(float)));
  cudaFreeAsync(cuts, nullptr);
}
