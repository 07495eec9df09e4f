// expect: goals
// Bodies pass through shared memory a tile at a time, and a thread uses each for two bodies of its own.
#include <cuda_runtime.h>

constexpr int THREADS = 128;
constexpr int OWN = 2;

__device__ void add_pull(float4& total, float4 target, float4 source, float softening_squared) {
  const float x = source.x - target.x, y = source.y - target.y, z = source.z - target.z;
  // Starting from the softening makes all three additions multiply-adds.
  const float inverse = rsqrtf(softening_squared + x * x + y * y + z * z);
  const float scale = source.w * inverse * inverse * inverse;
  total.x += scale * x;
  total.y += scale * y;
  total.z += scale * z;
}

// Beyond the end are bodies with no mass, which pull nothing.
__device__ float4 body_or_nothing(const float4* bodies, int index, int n) {
  return index < n ? bodies[index] : float4{};
}

__global__ void accelerate(const float4* bodies, float4* accel, int n, float softening_squared) {
  __shared__ float4 tile[THREADS];
  const int first = blockIdx.x * THREADS * OWN + threadIdx.x;
  float4 targets[OWN], totals[OWN] = {};
  for (int k = 0; k < OWN; ++k) targets[k] = body_or_nothing(bodies, first + k * THREADS, n);

  for (int start = 0; start < n; start += THREADS) {
    tile[threadIdx.x] = body_or_nothing(bodies, start + threadIdx.x, n);
    __syncthreads();  // No thread may read the tile before all have written their bodies.
#pragma unroll 16
    for (const float4 source : tile) {
      for (int k = 0; k < OWN; ++k) add_pull(totals[k], targets[k], source, softening_squared);
    }
    __syncthreads();  // No thread may overwrite the tile while others still read it.
  }

  for (int k = 0; k < OWN; ++k) {
    if (first + k * THREADS < n) accel[first + k * THREADS] = totals[k];
  }
}

extern "C" void solve(const float4* bodies, float4* accel, int n, float softening) {
  const int blocks = (n + THREADS * OWN - 1) / (THREADS * OWN);
  accelerate<<<blocks, THREADS>>>(bodies, accel, n, softening * softening);
}
