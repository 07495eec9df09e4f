// expect: pass
// Only the tile is in shared memory. Its halo is read from global memory, where a cache probably holds it.
constexpr int TILE = 256;

__constant__ float weights[65];

__global__ void convolve(const float* in, float* out, int n, int radius) {
  __shared__ float tile[TILE];
  const int t = threadIdx.x, i = blockIdx.x * TILE + t;
  tile[t] = i < n ? in[i] : 0.0f;
  __syncthreads();
  if (i >= n) return;
  float sum = 0.0f;
  for (int j = -radius; j <= radius; ++j) {
    if (t + j >= 0 && t + j < TILE)
      sum += weights[j + radius] * tile[t + j];
    else if (i + j >= 0 && i + j < n)
      sum += weights[j + radius] * in[i + j];
  }
  out[i] = sum;
}

extern "C" void solve(const float* in, const float* filter, float* out, int n, int radius) {
  cudaMemcpyToSymbol(weights, filter, (2 * radius + 1) * sizeof(float), 0, cudaMemcpyDeviceToDevice);
  convolve<<<(n + TILE - 1) / TILE, TILE>>>(in, out, n, radius);
}
