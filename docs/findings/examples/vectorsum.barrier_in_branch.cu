// Only the threads that add reach the barrier in the loop.
#include <cuda_runtime.h>

__global__ void add_up(const float* x, float* sum, int n) {
  __shared__ float partial[256];
  const int t = threadIdx.x, i = blockIdx.x * 256 + t;
  partial[t] = i < n ? x[i] : 0.0f;
  __syncthreads();
  for (int stride = 128; stride > 0; stride /= 2) {
    if (t < stride) {
      partial[t] += partial[t + stride];
      __syncthreads();
    }
  }
  __syncthreads();
  if (t == 0) atomicAdd(sum, partial[0]);
}

extern "C" void solve(const float* x, float* sum, int n) {
  cudaMemset(sum, 0, sizeof(float));
  add_up<<<(n + 255) / 256, 256>>>(x, sum, n);
}
