// expect: wrong-result
// Keys are compared as signed integers, which puts the negative ones in reverse order.
#include <cuda_runtime.h>

__device__ int key(float value) { return __float_as_int(value); }

__global__ void place(const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int rank = 0;
  for (int j = 0; j < n; ++j) rank += key(x[j]) < key(x[i]) || (key(x[j]) == key(x[i]) && j < i);
  y[rank] = x[i];
}

extern "C" void solve(const float* x, float* y, int n) { place<<<(n + 255) / 256, 256>>>(x, y, n); }
