// histogram, naive: one thread and one global atomic for each byte.
#include <cuda_runtime.h>

constexpr int BINS = 256;
constexpr int THREADS = 256;

__global__ void count(const unsigned char* data, unsigned long long* bins, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&bins[data[i]], 1ull);
}

extern "C" void solve(const unsigned char* data, unsigned long long* bins, int n) {
  cudaMemset(bins, 0, BINS * sizeof(unsigned long long));
  count<<<(n + THREADS - 1) / THREADS, THREADS>>>(data, bins, n);
}
