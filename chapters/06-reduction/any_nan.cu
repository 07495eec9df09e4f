// Asks whether any element of an array is NaN: a reduction whose operator is "or".
#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>

constexpr int THREADS = 256;

__global__ void find_nan(const float* x, int* found, int n) {
  bool seen = false;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) seen |= isnan(x[i]);

  const bool in_block = __syncthreads_or(seen);  // A barrier that also tells each thread whether any passed true.
  if (threadIdx.x == 0 && in_block) atomicOr(found, 1);
}

int main() {
  constexpr int N = 50000;
  float* x;
  int* found;
  cudaMallocManaged(&x, N * sizeof(float));
  cudaMallocManaged(&found, sizeof(int));
  for (int i = 0; i < N; ++i) x[i] = 1.0f;
  for (int round = 0; round < 2; ++round) {
    if (round == 1) x[N - 1] = NAN;
    cudaMemset(found, 0, sizeof(int));
    find_nan<<<6, THREADS>>>(x, found, N);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
    printf("%s\n", *found ? "found a NaN" : "no NaN");
  }
  cudaFree(found);
  cudaFree(x);
}
