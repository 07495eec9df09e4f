// expect: goals
// What the hints describe: each thread sums a run, the block scans those sums, and a recursive call scans the tiles'.
constexpr int THREADS = 256;
constexpr int RUN = 15;
constexpr int TILE = THREADS * RUN;

__global__ void scan_tiles(const float* x, float* y, float* totals, int n) {
  __shared__ float values[TILE];
  __shared__ float sums[THREADS];
  const int t = threadIdx.x;
  const int first = blockIdx.x * TILE;
  for (int i = t; i < TILE; i += THREADS) values[i] = first + i < n ? x[first + i] : 0.0f;
  __syncthreads();
  float* run = &values[t * RUN];
  for (int k = 1; k < RUN; ++k) run[k] += run[k - 1];
  sums[t] = run[RUN - 1];
  for (int distance = 1; distance < THREADS; distance *= 2) {
    __syncthreads();
    const float left = t >= distance ? sums[t - distance] : 0.0f;
    __syncthreads();
    sums[t] += left;
  }
  __syncthreads();
  for (int i = t; i < TILE && first + i < n; i += THREADS)
    y[first + i] = values[i] + (i >= RUN ? sums[i / RUN - 1] : 0);
  if (t == 0) totals[blockIdx.x] = sums[THREADS - 1];
}

__global__ void add_totals(float* y, const float* totals, int n) {
  const int first = (blockIdx.x + 1) * TILE;
  for (int i = first + threadIdx.x; i < min(first + TILE, n); i += THREADS) y[i] += totals[blockIdx.x];
}

extern "C" void solve(const float* x, float* y, int n) {
  const int tiles = (n + TILE - 1) / TILE;
  float* totals;
  cudaMallocAsync(&totals, tiles * sizeof(float), 0);
  scan_tiles<<<tiles, THREADS>>>(x, y, totals, n);
  if (tiles > 1) {
    solve(totals, totals, tiles);
    add_totals<<<tiles - 1, THREADS>>>(y, totals, n);
  }
  cudaFreeAsync(totals, 0);
}
