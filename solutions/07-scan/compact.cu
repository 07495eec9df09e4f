// compact: one launch counts what each tile keeps, and each group of tiles. In a second, a block adds up the counts
// before its tile, and writes from that place onwards.
#include <cuda_runtime.h>

constexpr int WARP = 32;
constexpr int THREADS = 256;
constexpr int WARPS = THREADS / WARP;
constexpr int STRIPS = 16;  // Each warp holds this many strips of 32 consecutive elements.
constexpr int TILE = THREADS * STRIPS;
constexpr int GROUP = 256;  // Tiles. With two levels of counts, a block has only a few hundred to add up.
constexpr unsigned ALL_LANES = 0xffffffff;

// Loads this thread's element of each of its warp's strips, and returns how many the whole warp keeps.
__device__ int load_strips(const float* x, int n, float threshold, float (&values)[STRIPS]) {
  const int first = blockIdx.x * TILE + threadIdx.x / WARP * WARP * STRIPS + threadIdx.x % WARP;
  for (int strip = 0; strip < STRIPS; ++strip) {
    const int i = first + strip * WARP;
    values[strip] = i < n ? x[i] : threshold;  // The threshold is not above itself.
  }
  int kept = 0;
  for (const float value : values) kept += __popc(__ballot_sync(ALL_LANES, value > threshold));
  return kept;
}

__global__ void count_kept(const float* x, int* in_tile, int* in_group, int n, float threshold) {
  __shared__ int in_warp[WARPS];
  float values[STRIPS];
  const int kept = load_strips(x, n, threshold, values);
  if (threadIdx.x % WARP == 0) in_warp[threadIdx.x / WARP] = kept;
  __syncthreads();  // Thread 0 must not read the warps' counts before they are written.

  if (threadIdx.x > 0) return;
  int total = 0;
  for (const int count : in_warp) total += count;
  in_tile[blockIdx.x] = total;
  atomicAdd(&in_group[blockIdx.x / GROUP], total);
}

// Returns this warp's share of the sum of the counts of all earlier tiles.
__device__ int share_of_earlier_tiles(const int* in_tile, const int* in_group) {
  const int own_group = blockIdx.x / GROUP;
  int sum = 0;
  for (int group = threadIdx.x; group < own_group; group += THREADS) sum += in_group[group];
  for (int tile = own_group * GROUP + threadIdx.x; tile < blockIdx.x; tile += THREADS) sum += in_tile[tile];
  for (int distance = WARP / 2; distance > 0; distance /= 2) sum += __shfl_xor_sync(ALL_LANES, sum, distance);
  return sum;
}

__global__ void copy_kept(const float* x, float* out, int* count, const int* in_tile, const int* in_group, int n,
                          float threshold) {
  __shared__ int in_warp[WARPS];
  __shared__ int shares[WARPS];
  const int lane = threadIdx.x % WARP;
  const int warp = threadIdx.x / WARP;
  float values[STRIPS];
  const int kept = load_strips(x, n, threshold, values);
  const int share = share_of_earlier_tiles(in_tile, in_group);
  if (lane == 0) {
    in_warp[warp] = kept;
    shares[warp] = share;
  }
  __syncthreads();  // A warp must not read the other warps' counts before they are written.

  int next = 0;
  for (int other = 0; other < WARPS; ++other) next += shares[other] + (other < warp ? in_warp[other] : 0);
  for (const float value : values) {
    const unsigned keepers = __ballot_sync(ALL_LANES, value > threshold);
    if (value > threshold) out[next + __popc(keepers & ((1u << lane) - 1))] = value;
    next += __popc(keepers);
  }
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == THREADS - 1) *count = next;
}

extern "C" void solve(const float* x, float* out, int* count, int n, float threshold) {
  const int tiles = (n + TILE - 1) / TILE;
  const int groups = (tiles + GROUP - 1) / GROUP;
  int* in_tile;
  cudaMallocAsync(&in_tile, (tiles + groups) * sizeof(int), 0);
  int* in_group = in_tile + tiles;
  cudaMemsetAsync(in_group, 0, groups * sizeof(int));
  count_kept<<<tiles, THREADS>>>(x, in_tile, in_group, n, threshold);
  copy_kept<<<tiles, THREADS>>>(x, out, count, in_tile, in_group, n, threshold);
  cudaFreeAsync(in_tile, 0);
}
