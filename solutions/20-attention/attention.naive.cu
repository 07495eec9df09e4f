// attention, naive: for one head after another, three kernels store all the scores, take their softmax, and mix the
// values.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <cfloat>
#include <cmath>

constexpr int SIDE = 16;
constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffff;

__global__ void score(const half2* q, const half2* k, float* scores, int tokens, int dim, bool causal) {
  const int query = blockIdx.y * SIDE + threadIdx.y, key = blockIdx.x * SIDE + threadIdx.x;
  if (query >= tokens || key >= tokens) return;
  float dot = 0.0f;
  for (int d = 0; d < dim / 2; ++d) {
    const float2 a = __half22float2(q[query * dim / 2 + d]), b = __half22float2(k[key * dim / 2 + d]);
    dot += a.x * b.x + a.y * b.y;
  }
  scores[query * tokens + key] = causal && key > query ? -INFINITY : dot / sqrtf(dim);
}

// A block is one warp, and takes one row.
__global__ void softmax(float* scores, int tokens) {
  float* row = scores + blockIdx.x * tokens;
  float top = -FLT_MAX, sum = 0.0f;
  for (int key = threadIdx.x; key < tokens; key += WARP) top = fmaxf(top, row[key]);
  for (int step = WARP / 2; step > 0; step /= 2) top = fmaxf(top, __shfl_xor_sync(ALL_LANES, top, step));
  for (int key = threadIdx.x; key < tokens; key += WARP) sum += expf(row[key] - top);
  for (int step = WARP / 2; step > 0; step /= 2) sum += __shfl_xor_sync(ALL_LANES, sum, step);
  for (int key = threadIdx.x; key < tokens; key += WARP) row[key] = expf(row[key] - top) / sum;
}

// A block takes one query, and a thread two elements of its output.
__global__ void mix(const float* weights, const half2* v, half2* out, int tokens) {
  float2 sum = {};
  for (int key = 0; key < tokens; ++key) {
    const float weight = weights[blockIdx.x * tokens + key];
    const float2 value = __half22float2(v[key * blockDim.x + threadIdx.x]);
    sum = {sum.x + weight * value.x, sum.y + weight * value.y};
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = __float22half2_rn(sum);
}

extern "C" void solve(const half* q, const half* k, const half* v, half* out, int heads, int tokens, int dim,
                      bool causal) {
  const auto pairs = [](const half* halves) { return reinterpret_cast<const half2*>(halves); };
  const int tiles = (tokens + SIDE - 1) / SIDE;
  float* scores;
  cudaMallocAsync(&scores, sizeof(float) * tokens * tokens, 0);
  for (int head = 0; head < heads; ++head) {
    const int at = head * tokens * dim;
    score<<<dim3(tiles, tiles), dim3(SIDE, SIDE)>>>(pairs(q + at), pairs(k + at), scores, tokens, dim, causal);
    softmax<<<tokens, WARP>>>(scores, tokens);
    mix<<<tokens, dim / 2>>>(scores, pairs(v + at), reinterpret_cast<half2*>(out + at), tokens);
  }
  cudaFreeAsync(scores, 0);
}
