// row_sum: out[r] is the sum of row r of the rows x cols matrix x.
// The task and its hints: chapters/06-reduction/row_sum.md
#include <cuda_runtime.h>

__global__ void add_rows(const float* x, float* out, int rows, int cols) {
  // TODO: let the lanes of a warp share one row, then combine their sums.
}

// Runs on the CPU. x and out point to the GPU's memory.
extern "C" void solve(const float* x, float* out, int rows, int cols) {
  // TODO: launch add_rows with a warp for every row.
}
