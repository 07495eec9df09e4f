// histogram: each block counts many bytes into its own bins in shared memory, and adds those to the result once.
#include <cuda_runtime.h>

constexpr int BINS = 256;
constexpr int THREADS = BINS;  // One thread clears and merges each bin.
constexpr int BYTES_PER_THREAD = 32;
constexpr int BYTES_PER_BLOCK = THREADS * BYTES_PER_THREAD;

__global__ void count(const unsigned char* data, unsigned long long* bins, int n) {
  __shared__ unsigned block_bins[BINS];
  block_bins[threadIdx.x] = 0;
  __syncthreads();  // No thread may count into a bin that another has yet to clear.

  // Each step moves the whole grid along, so that a warp always reads 32 neighbouring bytes.
  const int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) atomicAdd(&block_bins[data[i]], 1u);
  __syncthreads();  // No thread may merge a bin that others still count into.

  const unsigned long long total = block_bins[threadIdx.x];
  atomicAdd(&bins[threadIdx.x], total);
}

extern "C" void solve(const unsigned char* data, unsigned long long* bins, int n) {
  cudaMemset(bins, 0, BINS * sizeof(unsigned long long));
  count<<<(n + BYTES_PER_BLOCK - 1) / BYTES_PER_BLOCK, THREADS>>>(data, bins, n);
}
