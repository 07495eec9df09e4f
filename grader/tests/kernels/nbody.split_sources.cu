// A block takes a few bodies at a time. Its threads share out the sources, and then add up their sums.
// variant: BLOCKS=16384 THREADS=64; sound
// variant: BLOCKS=16384 THREADS=1; slow: idle lanes
// variant: BLOCKS=64 THREADS=64; slow: too few warps
#include <algorithm>

constexpr int BLOCKS = 16384;
constexpr int THREADS = 64;
constexpr int GROUP = 4;

__global__ void pull(const float4* bodies, float4* accel, int n, float softening) {
  __shared__ float4 partial[GROUP][THREADS];
  for (int first = blockIdx.x * GROUP; first < n; first += gridDim.x * GROUP) {
    float4 own[GROUP], sum[GROUP] = {};
    for (int k = 0; k < GROUP; ++k) own[k] = bodies[min(first + k, n - 1)];
    for (int j = threadIdx.x; j < n; j += THREADS) {
      const float4 other = bodies[j];
      for (int k = 0; k < GROUP; ++k) {
        const float dx = other.x - own[k].x, dy = other.y - own[k].y, dz = other.z - own[k].z;
        const float inverse = rsqrtf(softening * softening + dx * dx + dy * dy + dz * dz);
        const float scale = other.w * inverse * inverse * inverse;
        sum[k] = {sum[k].x + scale * dx, sum[k].y + scale * dy, sum[k].z + scale * dz, 0.0f};
      }
    }
    for (int k = 0; k < GROUP; ++k) partial[k][threadIdx.x] = sum[k];
    __syncthreads();  // The totals read other threads' sums.
    for (int k = threadIdx.x; k < GROUP && first + k < n; k += THREADS) {
      float4 total = {};
      for (const float4 one : partial[k]) total = {total.x + one.x, total.y + one.y, total.z + one.z, 0.0f};
      accel[first + k] = total;
    }
    __syncthreads();  // The next group overwrites the sums.
  }
}

extern "C" void solve(const float4* bodies, float4* accel, int n, float softening) {
  pull<<<std::min(BLOCKS, (n + GROUP - 1) / GROUP), THREADS>>>(bodies, accel, n, softening);
}
