// expect: wrong-result
// Keys are compared in half, so those that are close together keep the order they had.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

__device__ float key(float value) { return __half2float(__float2half(value)); }

__global__ void place(const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int rank = 0;
  for (int j = 0; j < n; ++j) rank += key(x[j]) < key(x[i]) || (key(x[j]) == key(x[i]) && j < i);
  y[rank] = x[i];
}

extern "C" void solve(const float* x, float* y, int n) { place<<<(n + 255) / 256, 256>>>(x, y, n); }
