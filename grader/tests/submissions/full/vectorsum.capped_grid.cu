// expect: wrong-result
// The grid is capped at 1,024 blocks but there is no grid-stride loop, so the elements after 2^20 are lost.
#include <cuda_runtime.h>

__global__ void add_up(const float* x, float* sum, int n) {
  const int end = min(n, (blockIdx.x + 1) * 1024);
  float mine = 0.0f;
  for (int i = blockIdx.x * 1024 + threadIdx.x; i < end; i += 32) mine += x[i];
  atomicAdd(sum, mine);
}

extern "C" void solve(const float* x, float* sum, int n) {
  cudaMemset(sum, 0, sizeof(float));
  add_up<<<min((n + 1023) / 1024, 1024), 32>>>(x, sum, n);
}
