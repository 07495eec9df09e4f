// expect: pass
// A kernel of one thread clears the sum and launches the grid that adds.
#include <cuda_runtime.h>

constexpr int THREADS = 256;

__global__ void add(const float* x, float* sum, int n) {
  float own = 0;
  for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) own += x[i];
  for (int distance = 16; distance > 0; distance /= 2) own += __shfl_down_sync(0xffffffff, own, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(sum, own);
}

__global__ void start(const float* x, float* sum, int n) {
  *sum = 0;
  add<<<min((n + THREADS - 1) / THREADS, 128), THREADS>>>(x, sum, n);
}

extern "C" void solve(const float* x, float* sum, int n) { start<<<1, 1>>>(x, sum, n); }
