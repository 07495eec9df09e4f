// mri, first attempt: each block takes one sample, and adds its wave to every voxel.
#include <cuda_runtime.h>

constexpr int THREADS = 256;
constexpr float TURN = 6.28318531f;

__global__ void scatter(const float4* samples, const float2* mu, const float4* voxels, float2* out, int n) {
  const float4 k = samples[blockIdx.x];
  const float2 strength = mu[blockIdx.x];
  for (int v = threadIdx.x; v < n; v += THREADS) {
    const float4 place = voxels[v];
    const float angle = TURN * (k.x * place.x + k.y * place.y + k.z * place.z);
    const float c = cosf(angle), s = sinf(angle);
    atomicAdd(&out[v].x, strength.x * c - strength.y * s);
    atomicAdd(&out[v].y, strength.x * s + strength.y * c);
  }
}

extern "C" void solve(const float4* samples, const float2* mu, const float4* voxels, float2* out, int m, int n) {
  cudaMemsetAsync(out, 0, n * sizeof(float2));
  scatter<<<m, THREADS>>>(samples, mu, voxels, out, n);
}
