// int4_matvec: y = W x, where each weight of W is (nibble - 8) * scale.
// The task and its hints: chapters/20-attention/int4_matvec.md
#include <cuda_fp16.h>
#include <cuda_runtime.h>

__global__ void multiply(const unsigned char* weights, const half* scales, const half* x, half* y, int rows, int cols) {
  // TODO: unpack a row's weights in registers, multiply them by x, and add up the products in float.
}

// Runs on the CPU. All four pointers point to the GPU's memory.
extern "C" void solve(const unsigned char* weights, const half* scales, const half* x, half* y, int rows, int cols) {
  // TODO: launch multiply with a block for each row.
}
