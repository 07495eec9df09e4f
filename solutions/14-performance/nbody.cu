// nbody: a thread uses each body that it loads for several of its own. That alone would leave the GPU short of warps,
// so all the warps of a block take the same bodies, and share out the sources.
#include <cuda_runtime.h>

constexpr int WARP = 32;
constexpr int WARPS = 8;
constexpr int OWN = 4;             // bodies for each thread
constexpr int GROUP = WARP * OWN;  // bodies for each block
static_assert(GROUP <= WARP * WARPS, "each body needs a thread to add up its shares");

__device__ void add_pull(float3& total, float4 target, float4 source, float softening_squared) {
  const float x = source.x - target.x, y = source.y - target.y, z = source.z - target.z;
  // Starting from the softening makes all three additions multiply-adds.
  const float inverse = rsqrtf(softening_squared + x * x + y * y + z * z);
  const float scale = source.w * inverse * inverse * inverse;
  total.x += scale * x;
  total.y += scale * y;
  total.z += scale * z;
}

__global__ void accelerate(const float4* bodies, float4* accel, int n, float softening_squared) {
  __shared__ float3 shares[WARPS][GROUP];
  const int lane = threadIdx.x, warp = threadIdx.y;
  const int first = blockIdx.x * GROUP;

  // Places beyond the end repeat the last body, and their totals are not stored.
  float4 targets[OWN];
  for (int k = 0; k < OWN; ++k) targets[k] = bodies[min(first + k * WARP + lane, n - 1)];

  float3 totals[OWN] = {};
#pragma unroll 8
  for (int j = warp; j < n; j += WARPS) {
    const float4 source = bodies[j];
    for (int k = 0; k < OWN; ++k) add_pull(totals[k], targets[k], source, softening_squared);
  }
  for (int k = 0; k < OWN; ++k) shares[warp][k * WARP + lane] = totals[k];
  __syncthreads();  // A body's shares must not be read before every warp has written its own.

  const int place = warp * WARP + lane;
  if (place < GROUP && first + place < n) {
    float4 whole = {};
    for (const auto& of_a_warp : shares) {
      whole.x += of_a_warp[place].x;
      whole.y += of_a_warp[place].y;
      whole.z += of_a_warp[place].z;
    }
    accel[first + place] = whole;
  }
}

extern "C" void solve(const float4* bodies, float4* accel, int n, float softening) {
  accelerate<<<(n + GROUP - 1) / GROUP, dim3(WARP, WARPS)>>>(bodies, accel, n, softening * softening);
}
