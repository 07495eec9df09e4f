// histogram with a mistake: many threads add to one bin with a plain increment.
#include <cuda_runtime.h>

constexpr int BINS = 256;
constexpr int THREADS = 256;

__global__ void count(const unsigned char* data, unsigned long long* bins, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) bins[data[i]] += 1;
}

extern "C" void solve(const unsigned char* data, unsigned long long* bins, int n) {
  cudaMemset(bins, 0, BINS * sizeof(unsigned long long));
  count<<<(n + THREADS - 1) / THREADS, THREADS>>>(data, bins, n);
}
