// top_k: the k largest elements of each row, in descending order, and their positions in the row.
// The task and its hints: chapters/08-sorting/top_k.md
#include <cuda_runtime.h>

__global__ void select_rows(const float* x, float* values, int* index, int cols, int k) {
  // TODO: find the k largest elements of one row, then put them in order.
}

// Runs on the CPU. x, values and index point to the GPU's memory.
extern "C" void solve(const float* x, float* values, int* index, int rows, int cols, int k) {
  // TODO: launch select_rows.
}
