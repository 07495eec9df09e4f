// expect: wrong-result
// A causal query sees the whole of its own tile of 16 keys.
#include <cuda_fp16.h>

#include <cfloat>
#include <cmath>

__global__ void attend(const half* q, const half* k, const half* v, half* out, int tokens, int dim, bool causal) {
  const int head = blockIdx.y * tokens * dim, own = head + blockIdx.x * dim;
  const int keys = causal ? min(blockIdx.x / 16 * 16 + 16, tokens) : tokens;
  float top = -FLT_MAX, sum = 0.0f, mixed = 0.0f;
  for (int key = 0; key < keys; ++key) {
    float score = 0.0f;
    for (int d = 0; d < dim; ++d) score += __half2float(q[own + d]) * __half2float(k[head + key * dim + d]);
    score *= rsqrtf(dim);
    const float higher = fmaxf(top, score), shrink = expf(top - higher), weight = expf(score - higher);
    top = higher;
    sum = sum * shrink + weight;
    mixed = mixed * shrink + weight * __half2float(v[head + key * dim + threadIdx.x]);
  }
  out[own + threadIdx.x] = mixed / sum;
}

extern "C" void solve(const half* q, const half* k, const half* v, half* out, int heads, int tokens, int dim,
                      bool causal) {
  attend<<<dim3(tokens, heads), dim>>>(q, k, v, out, tokens, dim, causal);
}
