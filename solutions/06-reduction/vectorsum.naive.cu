// vectorsum, first attempt: one thread for each element, and a tree that adds neighbours in shared memory.
#include <cuda_runtime.h>

constexpr int THREADS = 256;

__global__ void add_up(const float* x, float* sum, int n) {
  __shared__ float partial[THREADS];
  const int t = threadIdx.x;
  const int i = blockIdx.x * blockDim.x + t;
  partial[t] = i < n ? x[i] : 0.0f;

  for (int stride = 1; stride < blockDim.x; stride *= 2) {
    __syncthreads();  // This round reads what other threads wrote in the last one.
    const int left = 2 * stride * t;
    if (left < blockDim.x) partial[left] += partial[left + stride];
  }
  if (t == 0) atomicAdd(sum, partial[0]);
}

extern "C" void solve(const float* x, float* sum, int n) {
  cudaMemsetAsync(sum, 0, sizeof(float));
  add_up<<<(n + THREADS - 1) / THREADS, THREADS>>>(x, sum, n);
}
