// The samples pass through constant memory in chunks, and each launch adds one chunk's terms to every voxel.
// variant: BLOCKS=65536 THREADS=256; sound
// variant: BLOCKS=65536 THREADS=2; slow: idle lanes
// variant: BLOCKS=8 THREADS=256; slow: too few warps
#include <algorithm>

constexpr int BLOCKS = 65536;
constexpr int THREADS = 256;
constexpr int CHUNK = 2048;

__constant__ float4 chunk_k[CHUNK];
__constant__ float2 chunk_mu[CHUNK];

__global__ void add_chunk(const float4* voxels, float2* out, int size, int n) {
  for (int v = blockIdx.x * blockDim.x + threadIdx.x; v < n; v += gridDim.x * blockDim.x) {
    const float4 p = voxels[v];
    float2 sum = out[v];
    for (int s = 0; s < size; ++s) {
      const float angle = 6.2831853f * (chunk_k[s].x * p.x + chunk_k[s].y * p.y + chunk_k[s].z * p.z);
      const float c = __cosf(angle), d = __sinf(angle);
      sum.x += chunk_mu[s].x * c - chunk_mu[s].y * d;
      sum.y += chunk_mu[s].y * c + chunk_mu[s].x * d;
    }
    out[v] = sum;
  }
}

extern "C" void solve(const float4* samples, const float2* mu, const float4* voxels, float2* out, int m, int n) {
  cudaMemsetAsync(out, 0, n * sizeof(float2));
  for (int first = 0; first < m; first += CHUNK) {
    const int size = std::min(CHUNK, m - first);
    cudaMemcpyToSymbolAsync(chunk_k, samples + first, size * sizeof(float4), 0, cudaMemcpyDeviceToDevice);
    cudaMemcpyToSymbolAsync(chunk_mu, mu + first, size * sizeof(float2), 0, cudaMemcpyDeviceToDevice);
    add_chunk<<<std::min(BLOCKS, (n + THREADS - 1) / THREADS), THREADS>>>(voxels, out, size, n);
  }
}
