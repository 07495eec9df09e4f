// Each cache is cut into a fixed number of pieces. LANES lanes take one, keep its mean value and its log-sum-exp, and a
// second kernel weighs the means.
// variant: PIECES=256 LANES=32; sound
// variant: PIECES=256 LANES=2; slow: idle lanes
// variant: PIECES=8 LANES=32; slow: too few warps
#include <cuda_fp16.h>

#include <cfloat>
#include <cmath>

constexpr int PIECES = 256;
constexpr int LANES = 32;

template <int DIM>
__global__ void attend(const half2* q, const half2* k, const half2* v, const int* lengths, float2* means, float* logs,
                       int heads, int group, int capacity) {
  constexpr int PAIRS = DIM / 2, EACH = PAIRS / LANES;
  const int head = blockIdx.x, length = lengths[head / heads], size = (length + PIECES - 1) / PIECES;
  const int first = blockIdx.y * size, stop = min(first + size, length);
  float2 query[EACH], mixed[EACH] = {};
  for (int i = 0; i < EACH; ++i) query[i] = __half22float2(q[head * PAIRS + i * LANES + threadIdx.x]);
  float top = -FLT_MAX, sum = 0.0f;
  for (int row = first; row < stop; ++row) {
    const int at = (head / group * capacity + row) * PAIRS + threadIdx.x;
    float2 value[EACH];
    float score = 0.0f;
    for (int i = 0; i < EACH; ++i) {
      const float2 key = __half22float2(k[at + i * LANES]);
      value[i] = __half22float2(v[at + i * LANES]);
      score += query[i].x * key.x + query[i].y * key.y;
    }
    for (int step = LANES / 2; step > 0; step /= 2) score += __shfl_xor_sync(0xffffffff >> (32 - LANES), score, step);
    score *= rsqrtf(DIM);
    const float higher = fmaxf(top, score), shrink = __expf(top - higher), weight = __expf(score - higher);
    top = higher;
    sum = sum * shrink + weight;
    for (int i = 0; i < EACH; ++i)
      mixed[i] = {mixed[i].x * shrink + weight * value[i].x, mixed[i].y * shrink + weight * value[i].y};
  }
  const int piece = head * PIECES + blockIdx.y;
  const float scale = first < stop ? 1.0f / sum : 0.0f;
  for (int i = 0; i < EACH; ++i)
    means[piece * PAIRS + i * LANES + threadIdx.x] = {mixed[i].x * scale, mixed[i].y * scale};
  if (threadIdx.x == 0) logs[piece] = top + logf(sum);
}

__global__ void weigh(const float* means, const float* logs, half* out) {
  const int first = blockIdx.x * PIECES;
  float top = -FLT_MAX, sum = 0.0f, mixed = 0.0f;
  for (int i = 0; i < PIECES; ++i) top = fmaxf(top, logs[first + i]);
  for (int i = 0; i < PIECES; ++i) {
    const float weight = __expf(logs[first + i] - top);
    sum += weight;
    mixed += weight * means[(first + i) * blockDim.x + threadIdx.x];
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = __float2half(mixed / sum);
}

extern "C" void solve(const half* q, const half* k, const half* v, const int* lengths, half* out, int batch, int heads,
                      int kv_heads, int capacity, int dim) {
  const auto pairs = [](const half* halves) { return reinterpret_cast<const half2*>(halves); };
  float *means, *logs;
  cudaMallocAsync(&means, sizeof(float) * batch * heads * PIECES * dim, 0);
  cudaMallocAsync(&logs, sizeof(float) * batch * heads * PIECES, 0);
  const auto kernel = dim == 64 ? attend<64> : attend<128>;
  kernel<<<dim3(batch * heads, PIECES), LANES>>>(
      pairs(q), pairs(k), pairs(v), lengths, reinterpret_cast<float2*>(means), logs, heads, heads / kv_heads, capacity);
  weigh<<<batch * heads, dim>>>(means, logs, out);
  cudaFreeAsync(means, 0);
  cudaFreeAsync(logs, 0);
}
