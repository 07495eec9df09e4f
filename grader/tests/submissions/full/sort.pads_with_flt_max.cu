// expect: wrong-result
// The keys are padded to a power of two with FLT_MAX, which then takes the place of the infinite ones.
#include <cuda_runtime.h>

#include <cfloat>

__global__ void pad(const float* x, float* keys, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  keys[i] = i < n ? x[i] : FLT_MAX;
}

__global__ void exchange(float* keys, int size, int gap) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, j = i ^ gap;
  if (j < i) return;
  const float low = fminf(keys[i], keys[j]), high = fmaxf(keys[i], keys[j]);
  keys[i] = i & size ? high : low;
  keys[j] = i & size ? low : high;
}

extern "C" void solve(const float* x, float* y, int n) {
  int padded = 32;
  while (padded < n) padded *= 2;
  float* keys;
  cudaMalloc(&keys, padded * sizeof(float));
  pad<<<padded / 32, 32>>>(x, keys, n);
  for (int size = 2; size <= padded; size *= 2) {
    for (int gap = size / 2; gap > 0; gap /= 2) exchange<<<padded / 32, 32>>>(keys, size, gap);
  }
  cudaMemcpy(y, keys, n * sizeof(float), cudaMemcpyDeviceToDevice);
  cudaFree(keys);
}
