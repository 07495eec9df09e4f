// expect: goals
// What the hints describe: count each tile, scan the counts in one block, and copy with ballots.
#include <cuda_runtime.h>

constexpr int WARP = 32;
constexpr int THREADS = 256;
constexpr int STRIPS = 16;  // Each warp holds this many strips of 32 consecutive elements.
constexpr int TILE = THREADS * STRIPS;
constexpr int SCAN_THREADS = 1024;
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

// Takes the last lane's count from each warp, and returns the sum of those of the lower warps.
__device__ int sum_of_lower_warps(int count) {
  __shared__ int of_warp[WARP];
  const int warp = threadIdx.x / WARP;
  if (threadIdx.x % WARP == WARP - 1) of_warp[warp] = count;
  __syncthreads();  // A warp must not read the counts of lower warps before they are written.
  int sum = 0;
  for (int lower = 0; lower < warp; ++lower) sum += of_warp[lower];
  return sum;
}

__global__ void count_kept(const float* x, int* counts, int n, float threshold) {
  float values[STRIPS];
  const int kept = load_strips(x, n, threshold, values);
  const int before = sum_of_lower_warps(kept);
  if (threadIdx.x == THREADS - 1) counts[blockIdx.x] = before + kept;
}

// One block. Replaces every count by the sum of those before it, and reports the total.
__global__ void __launch_bounds__(SCAN_THREADS) scan_counts(int* counts, int* total, int tiles) {
  __shared__ int through_batch;
  int carry = 0;
  for (int first = 0; first < tiles; first += SCAN_THREADS) {
    const int tile = first + threadIdx.x;
    const int count = tile < tiles ? counts[tile] : 0;
    int inclusive = count;
    for (int distance = 1; distance < WARP; distance *= 2) {
      const int lower = __shfl_up_sync(ALL_LANES, inclusive, distance);
      if (threadIdx.x % WARP >= distance) inclusive += lower;
    }
    inclusive += carry + sum_of_lower_warps(inclusive);
    if (tile < tiles) counts[tile] = inclusive - count;
    if (threadIdx.x == SCAN_THREADS - 1) through_batch = inclusive;
    __syncthreads();  // Every thread reads the last one's sum, and the next batch replaces the warps' counts.
    carry = through_batch;
  }
  if (threadIdx.x == 0) *total = carry;
}

__global__ void copy_kept(const float* x, float* out, const int* starts, int n, float threshold) {
  float values[STRIPS];
  int next = starts[blockIdx.x] + sum_of_lower_warps(load_strips(x, n, threshold, values));
  const unsigned lower_lanes = (1u << threadIdx.x % WARP) - 1;
  for (const float value : values) {
    const unsigned keepers = __ballot_sync(ALL_LANES, value > threshold);
    if (value > threshold) out[next + __popc(keepers & lower_lanes)] = value;
    next += __popc(keepers);
  }
}

extern "C" void solve(const float* x, float* out, int* count, int n, float threshold) {
  const int tiles = (n + TILE - 1) / TILE;
  int* counts;
  cudaMallocAsync(&counts, tiles * sizeof(int), 0);
  count_kept<<<tiles, THREADS>>>(x, counts, n, threshold);
  scan_counts<<<1, SCAN_THREADS>>>(counts, count, tiles);
  copy_kept<<<tiles, THREADS>>>(x, out, counts, n, threshold);
  cudaFreeAsync(counts, 0);
}
