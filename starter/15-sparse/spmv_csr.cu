// spmv_csr: y = A x, where row r of A is the entries from row_start[r] up to row_start[r + 1].
// The task and its hints: chapters/15-sparse/spmv_csr.md
#include <cuda_runtime.h>

__global__ void multiply(const int* row_start, const int* col, const float* value, const float* x, float* y, int rows,
                         int nnz) {
  // TODO: begin with a thread for each row. Then share the long rows out.
}

// Runs on the CPU. The arrays are in the GPU's memory.
extern "C" void solve(const int* row_start, const int* col, const float* value, const float* x, float* y, int rows,
                      int cols, int nnz) {
  // TODO: launch multiply.
}
