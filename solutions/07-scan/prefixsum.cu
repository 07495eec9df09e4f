// prefixsum in a single pass: each block scans one tile, then looks back at earlier tiles for the sum before it.
#include <cuda_runtime.h>

constexpr int WARP = 32;
constexpr int THREADS = 256;
constexpr int WARPS = THREADS / WARP;
constexpr int RUN = 15;  // Elements for each thread. Odd, so that a warp's runs start in 32 different banks.
constexpr int TILE = THREADS * RUN;
constexpr unsigned ALL_LANES = 0xffffffff;

// What a tile has published. The state and the sum share one word, so no reader can see one without the other.
using Status = unsigned long long;
enum State : unsigned { NOTHING, OWN_SUM, SUM_FROM_START };

__device__ void publish(Status* status, State state, float sum) {
  atomicExch(status, Status{state} << 32 | __float_as_uint(sum));
}

// Returns the sum of all tiles before this one, and tells later tiles what they need to know.
__device__ float look_back(Status* statuses, int tile, float own_sum) {
  publish(&statuses[tile], OWN_SUM, own_sum);
  float before = 0.0f;
  for (int earlier = tile - 1; earlier >= 0; --earlier) {
    Status status;
    do {
      status = atomicAdd(&statuses[earlier], 0);  // Adding nothing is an atomic read.
    } while (status >> 32 == NOTHING);
    before += __uint_as_float(static_cast<unsigned>(status));
    if (status >> 32 == SUM_FROM_START) break;
  }
  publish(&statuses[tile], SUM_FROM_START, before + own_sum);
  return before;
}

// Returns the sum of the values of this lane and all lower ones.
__device__ float warp_scan(float value) {
  for (int distance = 1; distance < WARP; distance *= 2) {
    const float lower = __shfl_up_sync(ALL_LANES, value, distance);
    if (threadIdx.x % WARP >= distance) value += lower;
  }
  return value;
}

// Returns the sum of the values of all lower threads in the block.
__device__ float sum_of_lower_threads(float value) {
  __shared__ float warp_sums[WARPS];
  const int lane = threadIdx.x % WARP;
  const int warp = threadIdx.x / WARP;

  const float inclusive = warp_scan(value);
  if (lane == WARP - 1) warp_sums[warp] = inclusive;
  __syncthreads();  // A warp must not read the sums of lower warps before they are written.

  const float lower_lanes = __shfl_up_sync(ALL_LANES, inclusive, 1);
  float sum = lane > 0 ? lower_lanes : 0.0f;
  for (int lower = 0; lower < warp; ++lower) sum += warp_sums[lower];
  return sum;
}

__global__ void scan(const float* x, float* y, int n, Status* statuses, Status* tickets) {
  __shared__ int tile;
  __shared__ float values[TILE];
  __shared__ float before_tile;

  // Tiles go to blocks in the order in which they start, so a block only ever waits for one that is running.
  if (threadIdx.x == 0) tile = static_cast<int>(atomicAdd(tickets, 1));
  __syncthreads();  // No thread may read the ticket before thread 0 has drawn it.
  const int first = tile * TILE;

  for (int i = threadIdx.x; i < TILE; i += THREADS) values[i] = first + i < n ? x[first + i] : 0.0f;
  __syncthreads();  // A thread's run was loaded by other threads.

  float* run = &values[threadIdx.x * RUN];
  float run_sum = 0.0f;
  for (int k = 0; k < RUN; ++k) run_sum += run[k];
  const float before_run = sum_of_lower_threads(run_sum);

  if (threadIdx.x == THREADS - 1) before_tile = look_back(statuses, tile, before_run + run_sum);
  float running = before_run;
  for (int k = 0; k < RUN; ++k) {
    running += run[k];
    run[k] = running;
  }
  __syncthreads();  // The stores below read before_tile and other threads' runs.

  for (int i = threadIdx.x; i < TILE && first + i < n; i += THREADS) y[first + i] = before_tile + values[i];
}

extern "C" void solve(const float* x, float* y, int n) {
  const int tiles = (n + TILE - 1) / TILE;
  const size_t bytes = (tiles + 1) * sizeof(Status);  // The extra word counts the tickets.
  Status* statuses;
  cudaMallocAsync(&statuses, bytes, 0);
  cudaMemsetAsync(statuses, 0, bytes);
  scan<<<tiles, THREADS>>>(x, y, n, statuses, statuses + tiles);
  cudaFreeAsync(statuses, 0);
}
