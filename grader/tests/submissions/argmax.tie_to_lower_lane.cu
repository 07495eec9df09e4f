// expect: wrong-result
// A tie goes to the lower lane, which need not hold the lower column once a row is longer than a warp.
#include <cuda_runtime.h>

__global__ void locate_maxima(const float* x, int* index, int cols) {
  const float* row = x + blockIdx.x * cols;
  int best = min(threadIdx.x, cols - 1);
  for (int col = threadIdx.x; col < cols; col += 32) best = row[col] > row[best] ? col : best;
  for (int distance = 1; distance < 32; distance *= 2) {
    const int other = __shfl_down_sync(0xffffffff, best, distance);
    if (row[other] > row[best]) best = other;
  }
  if (threadIdx.x == 0) index[blockIdx.x] = best;
}

extern "C" void solve(const float* x, int* index, int rows, int cols) { locate_maxima<<<rows, 32>>>(x, index, cols); }
