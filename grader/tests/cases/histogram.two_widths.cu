// expect: race
// Atomics of different widths on one counter are not atomic with respect to each other.
__global__ void count(const unsigned char* data, unsigned long long* bins, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  if (blockIdx.x == 0) {
    atomicAdd(&bins[data[i]], 1ull);  // <- here
  } else {
    atomicAdd(reinterpret_cast<unsigned*>(&bins[data[i]]), 1u);
  }
}

extern "C" void solve(const unsigned char* data, unsigned long long* bins, int n) {
  cudaMemset(bins, 0, 256 * sizeof *bins);
  count<<<(n + 255) / 256, 256>>>(data, bins, n);
}
