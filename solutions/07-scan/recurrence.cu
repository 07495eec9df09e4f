// recurrence: a block walks along its row, tile by tile. Each thread composes a run of steps into one, the block scans
// those, and each thread then knows the h from which its run starts.
#include <cuda_runtime.h>

constexpr int WARP = 32;
constexpr int THREADS = 128;
constexpr int RUN = 9;  // Steps for each thread. Odd, so that a warp's runs start in 32 different banks.
constexpr int TILE = THREADS * RUN;
constexpr unsigned ALL_LANES = 0xffffffff;

// Turns h into a * h + b.
struct Step {
  float a, b;
};

__device__ float apply(Step step, float h) { return step.a * h + step.b; }

__device__ Step compose(Step first, Step second) { return {second.a * first.a, apply(second, first.b)}; }

__device__ Step from_lower_lane(Step own, int distance) {
  return {__shfl_up_sync(ALL_LANES, own.a, distance), __shfl_up_sync(ALL_LANES, own.b, distance)};
}

// Returns what becomes of h after the steps of all lower threads in the block.
__device__ float after_lower_threads(Step own, float h) {
  __shared__ Step of_warp[THREADS / WARP];
  const int lane = threadIdx.x % WARP;
  const int warp = threadIdx.x / WARP;
  for (int distance = 1; distance < WARP; distance *= 2) {
    const Step lower = from_lower_lane(own, distance);
    if (lane >= distance) own = compose(lower, own);
  }
  if (lane == WARP - 1) of_warp[warp] = own;
  __syncthreads();  // A warp must not read the steps of lower warps before they are written.

  for (int lower = 0; lower < warp; ++lower) h = apply(of_warp[lower], h);
  const Step lower_lanes = from_lower_lane(own, 1);
  return lane > 0 ? apply(lower_lanes, h) : h;
}

__global__ void scan_rows(const float* a, const float* b, float* h, int cols) {
  __shared__ float tile_a[TILE];
  __shared__ float tile_b[TILE];
  __shared__ float tile_h[TILE];
  const int row_start = blockIdx.x * cols;
  const int start = threadIdx.x * RUN;
  float carry = 0.0f;
  for (int first = 0; first < cols; first += TILE) {
    for (int j = 0; j < RUN; ++j) {
      const int i = j * THREADS + threadIdx.x;
      const bool inside = first + i < cols;
      tile_a[i] = inside ? a[row_start + first + i] : 1.0f;
      tile_b[i] = inside ? b[row_start + first + i] : 0.0f;
    }
    __syncthreads();  // A thread's run was loaded by other threads.

    Step run = {1.0f, 0.0f};
    for (int j = 0; j < RUN; ++j) run = compose(run, {tile_a[start + j], tile_b[start + j]});
    float state = after_lower_threads(run, carry);
    for (int j = 0; j < RUN; ++j) {
      state = apply({tile_a[start + j], tile_b[start + j]}, state);
      tile_h[start + j] = state;
    }
    __syncthreads();  // A thread stores what others computed, and then loads over the runs that they were reading.

    for (int i = threadIdx.x; i < TILE && first + i < cols; i += THREADS) h[row_start + first + i] = tile_h[i];
    carry = tile_h[TILE - 1];
  }
}

extern "C" void solve(const float* a, const float* b, float* h, int rows, int cols) {
  scan_rows<<<rows, THREADS>>>(a, b, h, cols);
}
