// decode: attention for one new query of each head, against the first lengths[b] rows of its sequence's cache.
// The task and its hints: chapters/20-attention/decode.md
#include <cuda_fp16.h>
#include <cuda_runtime.h>

template <int DIM>
__global__ void summarise(const half* q, const half* k, const half* v, const int* lengths, float* pieces, int heads,
                          int kv_heads, int capacity) {
  // TODO: for one piece of one head's cache, store the top score, the sum of the weights and DIM weighted sums.
}

// Runs on the CPU. All five pointers point to the GPU's memory.
extern "C" void solve(const half* q, const half* k, const half* v, const int* lengths, half* out, int batch, int heads,
                      int kv_heads, int capacity, int dim) {
  // TODO: allocate pieces and launch summarise. Then merge each head's pieces into out with a second kernel.
}
