// expect: goals
// A fixed grid reads four bytes at a time. Each block stores its counts, and a second kernel adds them with no atomics.
constexpr int BINS = 256, BLOCKS = 32;
__device__ unsigned partials[BLOCKS][BINS];

__global__ void count(const unsigned char* data, int n) {
  __shared__ unsigned counts[BINS];
  counts[threadIdx.x] = 0;
  __syncthreads();
  const int first = blockIdx.x * BINS + threadIdx.x;
  for (int i = first; i < n / 4; i += BLOCKS * BINS) {
    const unsigned word = reinterpret_cast<const unsigned*>(data)[i];
    for (int shift = 0; shift < 32; shift += 8) atomicAdd(&counts[word >> shift & 255], 1u);
  }
  if (first < n % 4) atomicAdd(&counts[data[n - 1 - first]], 1u);
  __syncthreads();
  partials[blockIdx.x][threadIdx.x] = counts[threadIdx.x];
}

__global__ void merge(unsigned long long* bins) {
  unsigned long long total = 0;
  for (int block = 0; block < BLOCKS; ++block) total += partials[block][threadIdx.x];
  bins[threadIdx.x] = total;
}

extern "C" void solve(const unsigned char* data, unsigned long long* bins, int n) {
  count<<<BLOCKS, BINS>>>(data, n);
  merge<<<1, BINS>>>(bins);
}
