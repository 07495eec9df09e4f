// argmax: a reduction over pairs of a value and its column, with one warp for each row.
#include <cuda_runtime.h>

#include <climits>
#include <cmath>

constexpr int WARP = 32;
constexpr int ROWS_PER_BLOCK = 8;
constexpr unsigned ALL_LANES = 0xffffffff;

struct Candidate {
  float value;
  int col;
};

// A tie goes to the lower column, so the winner does not depend on the order in which candidates meet.
__device__ Candidate better(Candidate a, Candidate b) {
  return a.value > b.value || (a.value == b.value && a.col < b.col) ? a : b;
}

__global__ void locate_maxima(const float* x, int* index, int rows, int cols) {
  const int lane = threadIdx.x;
  const int row = blockIdx.x * ROWS_PER_BLOCK + threadIdx.y;
  if (row >= rows) return;  // The whole warp leaves, so no shuffle is short of a lane.

  Candidate best = {-INFINITY, INT_MAX};  // loses to every element, even to -inf
  for (int col = lane; col < cols; col += WARP) best = better(best, {x[row * cols + col], col});
  for (int distance = WARP / 2; distance > 0; distance /= 2) {
    const float value = __shfl_down_sync(ALL_LANES, best.value, distance);
    const int col = __shfl_down_sync(ALL_LANES, best.col, distance);
    best = better(best, {value, col});
  }
  if (lane == 0) index[row] = best.col;
}

extern "C" void solve(const float* x, int* index, int rows, int cols) {
  const int blocks = (rows + ROWS_PER_BLOCK - 1) / ROWS_PER_BLOCK;
  locate_maxima<<<blocks, dim3(WARP, ROWS_PER_BLOCK)>>>(x, index, rows, cols);
}
