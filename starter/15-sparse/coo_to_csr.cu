// coo_to_csr: group the entries of a matrix by row, and say where each row starts.
// The task and its hints: chapters/15-sparse/coo_to_csr.md
#include <cuda_runtime.h>

__global__ void count_rows(const int* row, int* counts, int nnz) {
  // TODO: count this thread's entry in its row.
}

// Runs on the CPU. The arrays are in the GPU's memory.
extern "C" void solve(const int* row, const int* col, const float* value, int* row_start, int* csr_col,
                      float* csr_value, int rows, int nnz) {
  // TODO: count the entries of each row, scan the counts into row_start, and move each entry to its place.
}
