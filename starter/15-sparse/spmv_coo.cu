// spmv_coo: y = A x, where entry i of A is value[i], in row row[i] and column col[i].
// The task and its hints: chapters/15-sparse/spmv_coo.md
#include <cuda_runtime.h>

__global__ void add_entries(const int* row, const int* col, const float* value, const float* x, float* y, int nnz) {
  // TODO: multiply this thread's entries by their elements of x, and add them to their elements of y.
}

// Runs on the CPU. The arrays are in the GPU's memory.
extern "C" void solve(const int* row, const int* col, const float* value, const float* x, float* y, int rows, int cols,
                      int nnz) {
  // TODO: clear y, and launch add_entries if there are any entries.
}
