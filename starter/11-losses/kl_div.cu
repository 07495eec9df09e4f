// kl_div: the terms p * (log p - log_q) of the Kullback-Leibler divergence, or their sum or mean.
// The task and its hints: chapters/11-losses/kl_div.md
#include <cuda_bf16.h>
#include <cuda_runtime.h>

// TODO: write a device function for one term, a kernel that stores the terms, and one that adds them up.

// Runs on the CPU. The pointers point to the GPU's memory.
extern "C" void solve(const __nv_bfloat16* log_q, const __nv_bfloat16* p, float* loss, int rows, int cols,
                      bool log_target, int reduction) {
  // TODO: launch the kernel that `reduction` calls for. `loss` holds garbage.
}
