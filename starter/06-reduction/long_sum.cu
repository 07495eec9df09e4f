// long_sum: out[r] is the sum of row r of the rows x cols matrix x, added in float.
// The task and its hints: chapters/06-reduction/long_sum.md
#include <cuda_bf16.h>
#include <cuda_runtime.h>

__global__ void add_pieces(const __nv_bfloat16* x, float* out, int cols) {
  // TODO: add up this block's piece of one row in float, and add the result to that row's sum.
}

// Runs on the CPU. x and out point to the GPU's memory.
extern "C" void solve(const __nv_bfloat16* x, float* out, int rows, int cols) {
  // TODO: clear out, then launch add_pieces with many blocks for every row.
}
