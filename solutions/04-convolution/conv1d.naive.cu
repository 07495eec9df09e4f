// conv1d, naive: one thread for each output, which reads its window and the filter from global memory.
#include <cuda_runtime.h>

constexpr int THREADS = 256;

__global__ void convolve(const float* in, const float* filter, float* out, int n, int radius) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0.0f;
  for (int j = -radius; j <= radius; ++j)
    if (i + j >= 0 && i + j < n) sum += filter[j + radius] * in[i + j];
  out[i] = sum;
}

extern "C" void solve(const float* in, const float* filter, float* out, int n, int radius) {
  convolve<<<(n + THREADS - 1) / THREADS, THREADS>>>(in, filter, out, n, radius);
}
