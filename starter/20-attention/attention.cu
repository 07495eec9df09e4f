// attention: out = softmax(q k^T / sqrt(dim)) v, for each head.
// The task and its hints: chapters/20-attention/attention.md
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <mma.h>

namespace wmma = nvcuda::wmma;

template <int DIM>
__global__ void attend(const half* q, const half* k, const half* v, half* out, int tokens, bool causal) {
  // TODO: take a tile of queries along the keys. For each tile of keys, compute the scores, turn them into weights,
  // shrink the sums so far, and add the weights times the values. At the end, divide by the sum of the weights.
}

// Runs on the CPU. All four pointers point to the GPU's memory.
extern "C" void solve(const half* q, const half* k, const half* v, half* out, int heads, int tokens, int dim,
                      bool causal) {
  // TODO: launch attend<64> or attend<128>, with a block for each tile of queries of each head.
}
