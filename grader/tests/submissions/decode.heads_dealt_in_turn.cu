// expect: wrong-result
// Head h uses cache h % kv_heads.
#include <cuda_fp16.h>

#include <cfloat>
#include <cmath>

__global__ void attend(const half* q, const half* k, const half* v, const int* lengths, half* out, int kv_heads,
                       int capacity, int dim) {
  const int heads = gridDim.x, own = (blockIdx.y * heads + blockIdx.x) * dim, length = lengths[blockIdx.y];
  const int cache = (blockIdx.y * kv_heads + blockIdx.x % kv_heads) * capacity * dim;
  float top = -FLT_MAX, sum = 0.0f, mixed = 0.0f;
  for (int row = 0; row < length; ++row) {
    float score = 0.0f;
    for (int d = 0; d < dim; ++d) score += __half2float(q[own + d]) * __half2float(k[cache + row * dim + d]);
    score *= rsqrtf(dim);
    const float higher = fmaxf(top, score), shrink = expf(top - higher), weight = expf(score - higher);
    top = higher;
    sum = sum * shrink + weight;
    mixed = mixed * shrink + weight * __half2float(v[cache + row * dim + threadIdx.x]);
  }
  out[own + threadIdx.x] = mixed / sum;
}

extern "C" void solve(const half* q, const half* k, const half* v, const int* lengths, half* out, int batch, int heads,
                      int kv_heads, int capacity, int dim) {
  attend<<<dim3(heads, batch), dim>>>(q, k, v, lengths, out, kv_heads, capacity, dim);
}
