// argmax: index[r] is the first column in which row r of the rows x cols matrix x has its maximum.
// The task and its hints: chapters/06-reduction/argmax.md
#include <cuda_runtime.h>

__global__ void locate_maxima(const float* x, int* index, int rows, int cols) {
  // TODO: reduce one row as in row_max, keeping each value's column with it. A tie goes to the lower column.
}

// Runs on the CPU. x and index point to the GPU's memory.
extern "C" void solve(const float* x, int* index, int rows, int cols) {
  // TODO: launch locate_maxima with a warp for every row.
}
