// prefixsum, first attempt: each launch doubles the number of elements that every sum covers.
#include <cuda_runtime.h>

constexpr int THREADS = 256;

__global__ void add_from_left(const float* from, float* to, int n, int distance) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) to[i] = i >= distance ? from[i - distance] + from[i] : from[i];
}

extern "C" void solve(const float* x, float* y, int n) {
  float* scratch;
  cudaMallocAsync(&scratch, n * sizeof(float), 0);

  const float* from = x;
  for (int distance = 1; distance < n; distance *= 2) {
    float* to = from == y ? scratch : y;
    add_from_left<<<(n + THREADS - 1) / THREADS, THREADS>>>(from, to, n, distance);
    from = to;
  }
  if (from != y) cudaMemcpyAsync(y, from, n * sizeof(float), cudaMemcpyDeviceToDevice);
  cudaFreeAsync(scratch, 0);
}
