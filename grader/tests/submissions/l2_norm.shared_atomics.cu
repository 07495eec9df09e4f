// expect: goals
// A block for each row adds its threads' sums with shared atomics, and puts the floor under the reciprocal root.
#include <cuda_runtime.h>

__global__ void normalize(const float* x, float* y, int cols, float eps) {
  __shared__ float total;
  if (threadIdx.x == 0) total = 0.0f;
  __syncthreads();
  x += blockIdx.x * cols;
  y += blockIdx.x * cols;
  float squares = 0.0f;
  for (int col = threadIdx.x; col < cols; col += blockDim.x) squares = fmaf(x[col], x[col], squares);
  atomicAdd(&total, squares);
  __syncthreads();
  const float scale = rsqrtf(fmaxf(total, eps * eps));
  for (int col = threadIdx.x; col < cols; col += blockDim.x) y[col] = x[col] * scale;
}

extern "C" void solve(const float* x, float* y, int rows, int cols, float eps) {
  const int threads = cols < 128 ? 32 : 128;
  normalize<<<rows, threads>>>(x, y, cols, eps);
}
