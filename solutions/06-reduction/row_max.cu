// row_max: row_sum with another operator, and that operator's identity.
#include <cuda_runtime.h>

#include <cmath>

constexpr int WARP = 32;
constexpr int ROWS_PER_BLOCK = 8;
constexpr unsigned ALL_LANES = 0xffffffff;

__global__ void find_maxima(const float* x, float* out, int rows, int cols) {
  const int lane = threadIdx.x;
  const int row = blockIdx.x * ROWS_PER_BLOCK + threadIdx.y;
  if (row >= rows) return;  // The whole warp leaves, so no shuffle is short of a lane.

  float best = -INFINITY;  // the only value that no element is below
  for (int col = lane; col < cols; col += WARP) best = fmaxf(best, x[row * cols + col]);
  for (int distance = WARP / 2; distance > 0; distance /= 2) {
    best = fmaxf(best, __shfl_down_sync(ALL_LANES, best, distance));
  }
  if (lane == 0) out[row] = best;
}

extern "C" void solve(const float* x, float* out, int rows, int cols) {
  const int blocks = (rows + ROWS_PER_BLOCK - 1) / ROWS_PER_BLOCK;
  find_maxima<<<blocks, dim3(WARP, ROWS_PER_BLOCK)>>>(x, out, rows, cols);
}
