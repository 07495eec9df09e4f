// row_max: out[r] is the largest element in row r of the rows x cols matrix x.
// The task and its hints: chapters/06-reduction/row_max.md
#include <cuda_runtime.h>

__global__ void find_maxima(const float* x, float* out, int rows, int cols) {
  // TODO: reduce one row as in row_sum, with fmaxf. Choose the starting value with care.
}

// Runs on the CPU. x and out point to the GPU's memory.
extern "C" void solve(const float* x, float* out, int rows, int cols) {
  // TODO: launch find_maxima with a warp for every row.
}
