// A fixed number of blocks each count a chunk, and then walk along it. Each thread packs a run of a shared tile.
// variant: BLOCKS=1024 THREADS=128; sound
// variant: BLOCKS=1024 THREADS=2; slow: idle lanes
// variant: BLOCKS=24 THREADS=128; slow: too few warps

constexpr int BLOCKS = 1024;
constexpr int THREADS = 128;
constexpr int RUN = 15;
constexpr int TILE = THREADS * RUN;

// Returns the sum of the lower threads' counts, and sets `total` to that of all.
__device__ int block_scan(int count, int& total) {
  __shared__ int sums[THREADS];
  const int t = threadIdx.x;
  __syncthreads();  // An earlier call's total may still be being read.
  sums[t] = count;
  for (int step = 1; step < THREADS; step *= 2) {
    __syncthreads();  // A sum must be written before it is read.
    const int lower = t >= step ? sums[t - step] : 0;
    __syncthreads();  // It must be read before it grows.
    sums[t] += lower;
  }
  __syncthreads();  // Every thread reads the last sum.
  total = sums[THREADS - 1];
  return sums[t] - count;
}

__global__ void count_chunks(const float* x, int* totals, int n, int length, float threshold) {
  const int end = min((blockIdx.x + 1) * length, n);
  int kept = 0, total = 0;
  for (int first = blockIdx.x * length + threadIdx.x; first < end; first += TILE) {
    for (int j = 0; j < RUN; ++j) kept += (first + j * THREADS < end ? x[first + j * THREADS] : threshold) > threshold;
  }
  block_scan(kept, total);
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

__global__ void pack_chunks(const float* x, float* out, int* count, const int* totals, int n, int length,
                            float threshold) {
  __shared__ float tile[TILE];
  __shared__ float packed[TILE];
  const int t = threadIdx.x, end = min((blockIdx.x + 1) * length, n);
  int earlier = 0, next = 0;
  for (int chunk = t; chunk < blockIdx.x; chunk += THREADS) earlier += totals[chunk];
  block_scan(earlier, next);
  for (int first = blockIdx.x * length; first < end; first += TILE) {
    for (int j = 0; j < RUN; ++j) {
      const int i = j * THREADS + t;
      tile[i] = first + i < end ? x[first + i] : threshold;
    }
    __syncthreads();  // A run was loaded by other threads.
    int kept = 0, total = 0;
    for (int j = 0; j < RUN; ++j) kept += tile[t * RUN + j] > threshold;
    int place = block_scan(kept, total);
    for (int j = 0; j < RUN; ++j) {
      if (tile[t * RUN + j] > threshold) packed[place++] = tile[t * RUN + j];
    }
    __syncthreads();  // A thread stores what others packed.
    for (int i = t; i < total; i += THREADS) out[next + i] = packed[i];
    next += total;
  }
  if (end == n && t == 0) *count = next;
}

extern "C" void solve(const float* x, float* out, int* count, int n, float threshold) {
  const int length = ((n - 1) / (BLOCKS * TILE) + 1) * TILE, blocks = (n + length - 1) / length;
  int* totals;
  cudaMallocAsync(&totals, sizeof(int) * blocks, 0);
  count_chunks<<<blocks, THREADS>>>(x, totals, n, length, threshold);
  pack_chunks<<<blocks, THREADS>>>(x, out, count, totals, n, length, threshold);
  cudaFreeAsync(totals, 0);
}
