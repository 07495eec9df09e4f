// jsd: the generalised Jensen-Shannon divergence, averaged over the rows that count, and its gradient.
// The task and its hints: chapters/11-losses/jsd.md
#include <cuda_bf16.h>
#include <cuda_runtime.h>

// TODO: write a kernel that counts the rows to keep, and one that computes the loss and the gradient together.

// Runs on the CPU. The pointers point to the GPU's memory.
extern "C" void solve(const __nv_bfloat16* log_q, const __nv_bfloat16* log_p, const int* labels, float* loss,
                      float* grad, int rows, int cols, float beta, int ignore_index) {
  // TODO: launch them. `labels` and `grad` may be null, and `loss` holds garbage.
}
