// mri as a gather: each thread owns a voxel and keeps its sum in registers, and the hardware computes the sines.
#include <cuda_runtime.h>

constexpr int THREADS = 256;
constexpr float TURN = 6.28318531f;

__global__ void gather(const float4* samples, const float2* mu, const float4* voxels, float2* out, int m, int n) {
  const int voxel = blockIdx.x * blockDim.x + threadIdx.x;
  if (voxel >= n) return;
  // Scaling the position once saves a multiplication for every sample.
  const float x = TURN * voxels[voxel].x, y = TURN * voxels[voxel].y, z = TURN * voxels[voxel].z;

  float real = 0.0f, imaginary = 0.0f;
#pragma unroll 8
  for (int sample = 0; sample < m; ++sample) {
    // All the lanes read the same sample, so each load is one broadcast from the L1 cache.
    const float4 frequency = samples[sample];
    const float2 weight = mu[sample];
    float sine, cosine;
    __sincosf(frequency.x * x + frequency.y * y + frequency.z * z, &sine, &cosine);
    real = fmaf(weight.x, cosine, fmaf(-weight.y, sine, real));
    imaginary = fmaf(weight.x, sine, fmaf(weight.y, cosine, imaginary));
  }
  out[voxel] = make_float2(real, imaginary);
}

extern "C" void solve(const float4* samples, const float2* mu, const float4* voxels, float2* out, int m, int n) {
  gather<<<(n + THREADS - 1) / THREADS, THREADS>>>(samples, mu, voxels, out, m, n);
}
