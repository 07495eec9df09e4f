// Each block is one warp, and walks along a chunk. A ballot of the heads tells a lane how far back it may add. A first
// walk finds the chunks' totals, and one warp scans those.
// variant: BLOCKS=4096 LANES=32; sound
// variant: BLOCKS=4096 LANES=1; slow: idle lanes
// variant: BLOCKS=64 LANES=32; slow: too few warps

constexpr int BLOCKS = 4096;
constexpr int LANES = 32;
constexpr int STRIPS = 8;
constexpr unsigned MASK = 0xffffffff >> (32 - LANES);

// With TOTALS it fills in `sums` and `has_head`. Without, it starts from `sums` and writes y.
template <bool TOTALS>
__global__ void walk(const float* x, const unsigned char* heads, float* y, float* sums, unsigned char* has_head, int n,
                     int length) {
  const int lane = threadIdx.x, end = min((blockIdx.x + 1) * length, n);
  float carry = !TOTALS && blockIdx.x > 0 ? sums[blockIdx.x - 1] : 0.0f;
  unsigned seen = 0;
  for (int first = blockIdx.x * length; first < end; first += STRIPS * LANES) {
    float values[STRIPS];
    int flags[STRIPS];
#pragma unroll
    for (int j = 0; j < STRIPS; ++j) {
      const int i = first + j * LANES + lane;
      values[j] = i < end ? x[i] : 0.0f;
      flags[j] = i < end ? heads[i] : 0;
    }
#pragma unroll
    for (int j = 0; j < STRIPS; ++j) {
      const unsigned ballot = __ballot_sync(MASK, flags[j]);
      const int since_head = __clz(ballot << (31 - lane)), reach = min(since_head, lane);
      float sum = values[j];
      for (int step = 1; step < LANES; step *= 2) {
        const float lower = __shfl_up_sync(MASK, sum, step);
        if (step <= reach) sum += lower;
      }
      if (since_head > lane) sum += carry;
      if (!TOTALS && first + j * LANES + lane < end) y[first + j * LANES + lane] = sum;
      carry = __shfl_sync(MASK, sum, LANES - 1);
      seen |= ballot;
    }
  }
  if (TOTALS && lane == 0) {
    sums[blockIdx.x] = carry;
    has_head[blockIdx.x] = seen != 0;
  }
}

extern "C" void solve(const float* x, const unsigned char* heads, float* y, int n) {
  const int length = ((n - 1) / (BLOCKS * 256) + 1) * 256, blocks = (n + length - 1) / length;
  float* sums;
  unsigned char* has_head;
  cudaMallocAsync(&sums, sizeof(float) * blocks, 0);
  cudaMallocAsync(&has_head, blocks, 0);
  walk<true><<<blocks, LANES>>>(x, heads, nullptr, sums, has_head, n, length);
  walk<false><<<1, LANES>>>(sums, has_head, sums, nullptr, nullptr, blocks, blocks);
  walk<false><<<blocks, LANES>>>(x, heads, y, sums, nullptr, n, length);
  cudaFreeAsync(sums, 0);
  cudaFreeAsync(has_head, 0);
}
