// expect: pass
// misses: parallel
// The largest block there is, alone on the GPU.
__global__ void count(const unsigned char* data, unsigned long long* bins, int n) {
  __shared__ unsigned counts[256];
  if (threadIdx.x < 256) counts[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&counts[data[i]], 1);
  __syncthreads();
  if (threadIdx.x < 256) atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}

extern "C" void solve(const unsigned char* data, unsigned long long* bins, int n) {
  cudaMemset(bins, 0, 256 * sizeof *bins);
  count<<<1, 1024>>>(data, bins, n);
}
