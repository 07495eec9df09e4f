// layernorm_backward: given dy, the gradient of layer normalisation's output, find those of x, weight and bias.
// The task and its hints: chapters/19-training/layernorm_backward.md
#include <cuda_runtime.h>

// TODO: write one kernel or several. dx needs sums along each row; dweight and dbias are sums down each column.

// Runs on the CPU. The pointers point to the GPU's memory.
extern "C" void solve(const float* x, const float* weight, const float* dy, float* dx, float* dweight, float* dbias,
                      int rows, int cols, float eps) {
  // TODO: launch them. dx, dweight and dbias all hold garbage.
}
