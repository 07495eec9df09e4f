// decode, naive: one warp takes each head, and walks along its whole cache with an online softmax.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <cfloat>
#include <cmath>

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffff;

// A lane holds EACH elements of every vector, 32 apart.
template <int EACH>
__global__ void attend(const half* q, const half* k, const half* v, const int* lengths, half* out, int heads, int group,
                       int capacity) {
  constexpr int DIM = EACH * WARP;
  const int own = blockIdx.x * DIM + threadIdx.x, cache = blockIdx.x / group * capacity * DIM + threadIdx.x;
  float query[EACH], mixed[EACH] = {}, top = -FLT_MAX, total = 0.0f;
  for (int i = 0; i < EACH; ++i) query[i] = __half2float(q[own + i * WARP]) * rsqrtf(DIM);

  const int length = lengths[blockIdx.x / heads];
  for (int at = cache; at < cache + length * DIM; at += DIM) {
    float score = 0.0f;
    for (int i = 0; i < EACH; ++i) score += query[i] * __half2float(k[at + i * WARP]);
    for (int step = WARP / 2; step > 0; step /= 2) score += __shfl_xor_sync(ALL_LANES, score, step);
    const float old_top = top;
    top = fmaxf(top, score);
    const float shrink = __expf(old_top - top), weight = __expf(score - top);
    total = total * shrink + weight;
    for (int i = 0; i < EACH; ++i) mixed[i] = mixed[i] * shrink + weight * __half2float(v[at + i * WARP]);
  }
  for (int i = 0; i < EACH; ++i) out[own + i * WARP] = __float2half(mixed[i] / total);
}

extern "C" void solve(const half* q, const half* k, const half* v, const int* lengths, half* out, int batch, int heads,
                      int kv_heads, int capacity, int dim) {
  if (dim == 64) {
    attend<2><<<batch * heads, WARP>>>(q, k, v, lengths, out, heads, heads / kv_heads, capacity);
  } else {
    attend<4><<<batch * heads, WARP>>>(q, k, v, lengths, out, heads, heads / kv_heads, capacity);
  }
}
