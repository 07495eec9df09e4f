// logsumexp: out[r] = log of the sum of exp(x[r][c]) over each row.
// The task and its hints: chapters/09-softmax/logsumexp.md
#include <cuda_runtime.h>

// TODO: write a kernel that reduces each row, without ever taking exp of a large value.

// Runs on the CPU. The pointers point to the GPU's memory.
extern "C" void solve(const float* x, float* out, int rows, int cols) {
  // TODO: launch it.
}
