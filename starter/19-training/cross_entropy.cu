// cross_entropy: for each row, loss = logsumexp - logits[label], and grad = softmax, less 1 at the label.
// The task and its hints: chapters/19-training/cross_entropy.md
#include <cuda_bf16.h>
#include <cuda_runtime.h>

__global__ void loss_and_grad(const __nv_bfloat16* logits, const int* labels, float* loss, __nv_bfloat16* grad,
                              int cols) {
  // TODO: find the row's maximum and its sum of exponentials in one pass. Then write its loss and its gradient.
}

// Runs on the CPU. The pointers point to the GPU's memory.
extern "C" void solve(const __nv_bfloat16* logits, const int* labels, float* loss, __nv_bfloat16* grad, int rows,
                      int cols) {
  // TODO: launch loss_and_grad. Rows can be few and very long.
}
