// expect: wrong-result
// Two 16-bit counters share each word, and a crowded bin overflows.
constexpr int BINS = 256, BLOCKS = 16;

__global__ void count(const unsigned char* data, unsigned long long* bins, int n) {
  __shared__ unsigned pairs[BINS / 2];
  const int t = threadIdx.x;
  if (t < BINS / 2) pairs[t] = 0;
  __syncthreads();
  for (int i = blockIdx.x * BINS + t; i < n; i += BLOCKS * BINS) atomicAdd(&pairs[data[i] / 2], 1u << data[i] % 2 * 16);
  __syncthreads();
  atomicAdd(&bins[t], pairs[t / 2] >> t % 2 * 16 & 0xffffull);
}

extern "C" void solve(const unsigned char* data, unsigned long long* bins, int n) {
  cudaMemset(bins, 0, BINS * sizeof *bins);
  count<<<BLOCKS, BINS>>>(data, bins, n);
}
