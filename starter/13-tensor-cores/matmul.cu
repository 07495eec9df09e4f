// matmul: c (m x n) = a (m x k) times b (k x n), in half precision with sums in float.
// The task and its hints: chapters/13-tensor-cores/matmul.md
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <mma.h>

namespace wmma = nvcuda::wmma;

__global__ void multiply(const half* a, const half* b, half* c, int m, int n, int k) {
  // TODO: let each warp compute 16 x 16 fragments of c with wmma::mma_sync, and convert the float sums to half.
}

extern "C" void solve(const half* a, const half* b, half* c, int m, int n, int k) {
  // TODO: launch multiply with enough whole warps to cover c.
}
