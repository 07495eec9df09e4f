// pipeline, naive: copy everything in, compute, and copy everything out. Only one of the three happens at a time.
#include <cuda_runtime.h>

constexpr int THREADS = 256;

__global__ void settle(float* x, int n, int rounds) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float value = x[i];
  for (int round = 0; round < rounds; ++round) value = value / 2 + 0.25f;
  x[i] = value;
}

extern "C" void solve(const float* host_in, float* host_out, int n, int rounds) {
  const size_t bytes = n * sizeof(float);
  float* x;
  cudaMallocAsync(&x, bytes, 0);
  cudaMemcpyAsync(x, host_in, bytes, cudaMemcpyHostToDevice, 0);
  settle<<<(n + THREADS - 1) / THREADS, THREADS>>>(x, n, rounds);
  cudaMemcpyAsync(host_out, x, bytes, cudaMemcpyDeviceToHost, 0);
  cudaFreeAsync(x, 0);
}
