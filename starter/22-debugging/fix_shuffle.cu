// fix_shuffle: counts the rises in each row, and finds its largest step. Find its three faults.
// The task and its hints: chapters/22-debugging/fix_shuffle.md
#include <cuda_runtime.h>

constexpr int WARP = 32;
constexpr int ROWS_PER_BLOCK = 8;
constexpr unsigned ALL_LANES = 0xffffffff;

// Every lane gets the largest of the warp's values.
__device__ int warp_max(int value) {
  for (int distance = WARP / 2; distance > 0; distance /= 2) {
    value = max(value, __shfl_xor_sync(ALL_LANES, value, distance));
  }
  return value;
}

// Returns the sample of the lane below. Lane 0 has no such lane, and gets `carried`.
__device__ int sample_before(int sample, int carried) {
  return threadIdx.x == 0 ? carried : __shfl_up_sync(ALL_LANES, sample, 1);
}

// A warp walks along its row, 32 samples at a turn.
__global__ void measure_steps(const int* x, int* rises, int* jump, int rows, int cols) {
  const int lane = threadIdx.x;
  const int row = blockIdx.x * ROWS_PER_BLOCK + threadIdx.y;
  if (row >= rows) return;
  const int* samples = &x[row * cols];

  int count = 0;
  int largest = 0;
  int carried = samples[0];  // The last sample of the turn before. This start makes the first step 0.
  for (int col = lane; col < cols; col += WARP) {
    const int sample = samples[col];
    const int step = sample - sample_before(sample, carried);
    count += __popc(__ballot_sync(ALL_LANES, step > 0));
    largest = max(largest, abs(step));
    carried = __shfl_sync(ALL_LANES, sample, WARP);
  }

  largest = warp_max(largest);
  if (lane == 0) {
    rises[row] = count;
    jump[row] = largest;
  }
}

extern "C" void solve(const int* x, int* rises, int* jump, int rows, int cols) {
  const int blocks = (rows + ROWS_PER_BLOCK - 1) / ROWS_PER_BLOCK;
  measure_steps<<<blocks, dim3(WARP, ROWS_PER_BLOCK)>>>(x, rises, jump, rows, cols);
}
