// segmented_scan: each block scans a tile. The tiles' totals are a smaller segmented scan, whose results are then added
// to the elements that lie before each tile's first head.
#include <cuda_runtime.h>

constexpr int WARP = 32;
constexpr int THREADS = 256;
constexpr int RUN = 15;  // Elements for each thread. Odd, so that a warp's runs start in 32 different banks.
constexpr int TILE = THREADS * RUN;
constexpr unsigned ALL_LANES = 0xffffffff;

// Stands for some consecutive elements: their sum from the last head on, and whether there is a head.
struct Stretch {
  float sum;
  int has_head;
};

__device__ Stretch join(Stretch left, Stretch right) {
  return {right.has_head ? right.sum : left.sum + right.sum, left.has_head | right.has_head};
}

__device__ Stretch from_lower_lane(Stretch own, int distance) {
  return {__shfl_up_sync(ALL_LANES, own.sum, distance), __shfl_up_sync(ALL_LANES, own.has_head, distance)};
}

// Joins the stretches of all lower threads in the block.
__device__ Stretch join_lower_threads(Stretch own) {
  __shared__ Stretch of_warp[THREADS / WARP];
  const int lane = threadIdx.x % WARP;
  const int warp = threadIdx.x / WARP;
  for (int distance = 1; distance < WARP; distance *= 2) {
    const Stretch lower = from_lower_lane(own, distance);
    if (lane >= distance) own = join(lower, own);
  }
  if (lane == WARP - 1) of_warp[warp] = own;
  __syncthreads();  // A warp must not read the stretches of lower warps before they are written.

  Stretch lower_warps = {};
  for (int lower = 0; lower < warp; ++lower) lower_warps = join(lower_warps, of_warp[lower]);
  const Stretch lower_lanes = from_lower_lane(own, 1);
  return lane > 0 ? join(lower_warps, lower_lanes) : lower_warps;
}

// What each tile reports.
struct Tiles {
  float* sums;
  unsigned char* has_head;
  int* first_head;  // counted from the tile's start, or TILE if there is none
};

__global__ void scan_tiles(const float* x, const unsigned char* heads, float* y, Tiles tiles, int n) {
  __shared__ float values[TILE];
  __shared__ bool is_head[TILE];
  const int first = blockIdx.x * TILE;
  for (int step = 0; step < RUN; ++step) {
    const int i = step * THREADS + threadIdx.x;
    const bool inside = first + i < n;
    values[i] = inside ? x[first + i] : 0.0f;
    is_head[i] = (inside ? heads[first + i] : 1) != 0;  // A head just past the end keeps the carry within y.
  }
  __syncthreads();  // A thread's run was loaded by other threads.

  const int start = threadIdx.x * RUN;
  Stretch run = {};
  for (int step = 0; step < RUN; ++step) run = join(run, {values[start + step], is_head[start + step]});
  Stretch so_far = join_lower_threads(run);
  int first_head = TILE;
  for (int step = 0; step < RUN; ++step) {
    const int i = start + step;
    if (is_head[i] && !so_far.has_head) first_head = i;
    so_far = join(so_far, {values[i], is_head[i]});
    values[i] = so_far.sum;
  }

  const bool is_last = threadIdx.x == THREADS - 1;
  if (first_head < TILE || (is_last && !so_far.has_head)) tiles.first_head[blockIdx.x] = first_head;
  if (is_last) {
    tiles.sums[blockIdx.x] = so_far.sum;
    tiles.has_head[blockIdx.x] = so_far.has_head;
  }
  __syncthreads();  // A thread stores what other threads scanned.
  for (int i = threadIdx.x; i < TILE && first + i < n; i += THREADS) y[first + i] = values[i];
}

// One block for each tile but the first.
__global__ void add_carries(float* y, Tiles tiles) {
  const int tile = blockIdx.x + 1;
  const float carry = tiles.sums[tile - 1];
  const int first_head = tiles.first_head[tile];
  for (int i = threadIdx.x; i < first_head; i += THREADS) y[tile * TILE + i] += carry;
}

extern "C" void solve(const float* x, const unsigned char* heads, float* y, int n) {
  const int count = (n + TILE - 1) / TILE;
  Tiles tiles;
  cudaMallocAsync(&tiles.sums, count * sizeof(float), 0);
  cudaMallocAsync(&tiles.has_head, count, 0);
  cudaMallocAsync(&tiles.first_head, count * sizeof(int), 0);
  scan_tiles<<<count, THREADS>>>(x, heads, y, tiles, n);
  if (count > 1) {
    solve(tiles.sums, tiles.has_head, tiles.sums, count);  // A block reads its whole tile before it writes.
    add_carries<<<count - 1, THREADS>>>(y, tiles);
  }
  cudaFreeAsync(tiles.sums, 0);
  cudaFreeAsync(tiles.has_head, 0);
  cudaFreeAsync(tiles.first_head, 0);
}
