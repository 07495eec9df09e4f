// expect: pass
// One thread does it all, and rounds each probability to half after dividing it by the sum.
#include <cuda_fp16.h>

#include <cfloat>
#include <cmath>

__global__ void attend(const half* q, const half* k, const half* v, half* out, float* scores, int rows, int tokens,
                       int dim, bool causal) {
  for (int row = 0; row < rows; ++row) {
    const int head = row / tokens * tokens * dim, keys = causal ? row % tokens + 1 : tokens;
    float top = -FLT_MAX, sum = 0.0f;
    for (int key = 0; key < keys; ++key) {
      float dot = 0.0f;
      for (int d = 0; d < dim; ++d) dot += __half2float(q[row * dim + d]) * __half2float(k[head + key * dim + d]);
      scores[key] = dot / sqrtf(dim);
      top = fmaxf(top, scores[key]);
    }
    for (int key = 0; key < keys; ++key) sum += expf(scores[key] - top);
    for (int key = 0; key < keys; ++key) scores[key] = __float2half(expf(scores[key] - top) / sum);
    for (int d = 0; d < dim; ++d) {
      float mixed = 0.0f;
      for (int key = 0; key < keys; ++key) mixed += scores[key] * __half2float(v[head + key * dim + d]);
      out[row * dim + d] = mixed;
    }
  }
}

extern "C" void solve(const half* q, const half* k, const half* v, half* out, int heads, int tokens, int dim,
                      bool causal) {
  float* scores;
  cudaMalloc(&scores, tokens * sizeof(float));
  attend<<<1, 1>>>(q, k, v, out, scores, heads * tokens, tokens, dim, causal);
  cudaFree(scores);
}
