// expect: out-of-bounds
// The bytes are read as signed, so those from 128 up land before the first bin.
__global__ void count(const signed char* data, unsigned long long* bins, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&bins[data[i]], 1ull);  // <- here
}

extern "C" void solve(const unsigned char* data, unsigned long long* bins, int n) {
  cudaMemset(bins, 0, 256 * sizeof *bins);
  count<<<(n + 255) / 256, 256>>>(reinterpret_cast<const signed char*>(data), bins, n);
}
