// mri: out[v] is the sum over all samples s of mu[s] * exp(2 pi i * dot(samples[s], voxels[v])), in complex numbers.
// The task and its hints: chapters/18-science/mri.md
#include <cuda_runtime.h>

__global__ void reconstruct(const float4* samples, const float2* mu, const float4* voxels, float2* out, int m, int n) {
  // TODO: add up every sample's term at this thread's voxel.
}

// Runs on the CPU. samples, mu, voxels and out point to the GPU's memory.
extern "C" void solve(const float4* samples, const float2* mu, const float4* voxels, float2* out, int m, int n) {
  // TODO: launch reconstruct.
}
