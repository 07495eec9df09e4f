// Blocks take one tile after another, load it in pairs, and sort the floats by field on the way into shared memory.
// variant: BLOCKS=16384 THREADS=256; sound
// variant: BLOCKS=16384 THREADS=1; slow: idle lanes
// variant: BLOCKS=32 THREADS=128; slow: too few warps
#include <algorithm>

constexpr int BLOCKS = 16384;
constexpr int THREADS = 256;
constexpr int RECORDS = 256;

__global__ void split(const float* in, float* out, int n, int fields) {
  __shared__ float tile[16][RECORDS + 1];
  for (int first = blockIdx.x * RECORDS; first < n; first += gridDim.x * RECORDS) {
    const int records = min(RECORDS, n - first), floats = records * fields;
    const float* source = in + first * fields;
    for (int i = 2 * threadIdx.x; i + 1 < floats; i += 2 * THREADS) {
      const float2 two = *reinterpret_cast<const float2*>(source + i);
      tile[i % fields][i / fields] = two.x;
      tile[(i + 1) % fields][(i + 1) / fields] = two.y;
    }
    if (threadIdx.x == 0 && floats % 2 == 1) tile[fields - 1][records - 1] = source[floats - 1];
    __syncthreads();  // The stores read what other threads loaded.
    for (int record = threadIdx.x; record < records; record += THREADS) {
      for (int field = 0; field < fields; ++field) out[field * n + first + record] = tile[field][record];
    }
    __syncthreads();  // The next tile overwrites this one.
  }
}

extern "C" void solve(const float* in, float* out, int n, int fields) {
  split<<<std::min(BLOCKS, (n + RECORDS - 1) / RECORDS), THREADS>>>(in, out, n, fields);
}
