// expect: pass
// misses: few atomics
// Each thread takes one sample and visits every voxel, so the terms arrive in any order.
__global__ void scatter(const float4* samples, const float2* mu, const float4* voxels, float2* out, int m, int n) {
  const int s = blockIdx.x * blockDim.x + threadIdx.x;
  if (s >= m) return;
  for (int v = 0; v < n; ++v) {
    float c, d;
    sincospif(2 * (samples[s].x * voxels[v].x + samples[s].y * voxels[v].y + samples[s].z * voxels[v].z), &d, &c);
    atomicAdd(&out[v].x, mu[s].x * c - mu[s].y * d);
    atomicAdd(&out[v].y, mu[s].x * d + mu[s].y * c);
  }
}

extern "C" void solve(const float4* samples, const float2* mu, const float4* voxels, float2* out, int m, int n) {
  cudaMemset(out, 0, n * sizeof(float2));
  scatter<<<(m + 127) / 128, 128>>>(samples, mu, voxels, out, m, n);
}
