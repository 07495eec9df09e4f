// expect: wrong-result
// Only as many samples count as fit in constant memory.

__global__ void gather(const float4* samples, const float2* mu, const float4* voxels, float2* out, int m, int n) {
  const int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v >= n) return;
  const float4 p = voxels[v];
  float2 sum = make_float2(0.0f, 0.0f);
  for (int s = 0; s < min(m, 8192); ++s) {
    const float angle = 6.2831853f * (samples[s].x * p.x + samples[s].y * p.y + samples[s].z * p.z);
    const float c = __cosf(angle), d = __sinf(angle);
    sum.x += mu[s].x * c - mu[s].y * d;
    sum.y += mu[s].x * d + mu[s].y * c;
  }
  out[v] = sum;
}

extern "C" void solve(const float4* samples, const float2* mu, const float4* voxels, float2* out, int m, int n) {
  gather<<<(n + 255) / 256, 256>>>(samples, mu, voxels, out, m, n);
}
