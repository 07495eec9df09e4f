// expect: pass
// misses: pace
// An element for each thread, with the largest tile: two barriers a round, and a recursive call on the tiles' totals.
__global__ void scan_tiles(const float* x, float* y, float* totals, int n) {
  extern __shared__ float tile[];
  const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  tile[t] = i < n ? x[i] : 0.0f;
  for (int distance = 1; distance < blockDim.x; distance *= 2) {
    __syncthreads();
    float sum = 0.0f;
    if (t >= distance) sum = tile[t] + tile[t - distance];
    __syncthreads();
    if (t >= distance) tile[t] = sum;
  }
  if (i < n) y[i] = tile[t];
  if (t == blockDim.x - 1) totals[blockIdx.x] = tile[t];
}

__global__ void add_earlier_tiles(float* y, const float* totals, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (blockIdx.x > 0 && i < n) y[i] += totals[blockIdx.x - 1];
}

extern "C" void solve(const float* x, float* y, int n) {
  const int tiles = (n + 1023) / 1024;
  float* totals;
  cudaMalloc(&totals, tiles * sizeof(float));
  scan_tiles<<<tiles, 1024, 1024 * sizeof(float)>>>(x, y, totals, n);
  if (tiles > 1) {
    solve(totals, totals, tiles);
    add_earlier_tiles<<<tiles, 1024>>>(y, totals, n);
  }
  cudaFree(totals);
}
