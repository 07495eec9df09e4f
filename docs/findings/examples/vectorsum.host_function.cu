// expect: compile-error
// The kernel calls a function that is compiled for the CPU only.
#include <cuda_runtime.h>

float element(const float* x, int i, int n) { return i < n ? x[i] : 0.0f; }

__global__ void add_up(const float* x, float* sum, int n) {
  float mine = element(x, blockIdx.x * blockDim.x + threadIdx.x, n);
  for (int distance = 16; distance > 0; distance /= 2) mine += __shfl_down_sync(0xffffffff, mine, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(sum, mine);
}

extern "C" void solve(const float* x, float* sum, int n) {
  cudaMemset(sum, 0, sizeof(float));
  add_up<<<(n + 255) / 256, 256>>>(x, sum, n);
}
