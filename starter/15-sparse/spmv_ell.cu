// spmv_ell: y = A x, where entry t of row r of A is at t * rows + r, and a column of -1 is padding.
// The task and its hints: chapters/15-sparse/spmv_ell.md
#include <cuda_runtime.h>

__global__ void multiply(const int* col, const float* value, const float* x, float* y, int rows, int width) {
  // TODO: add up the products of a row, so that neighbouring lanes read neighbouring slots.
}

// Runs on the CPU. The arrays are in the GPU's memory.
extern "C" void solve(const int* col, const float* value, const float* x, float* y, int rows, int cols, int width) {
  // TODO: launch multiply.
}
