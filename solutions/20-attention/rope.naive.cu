// rope, naive: one thread rotates the whole vector of one head of one token.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

constexpr int THREADS = 256;

__global__ void rotate(const half* x, const float* cos, const float* sin, half* y, int rows, int heads, int dim) {
  const int row = blockIdx.x * THREADS + threadIdx.x;
  if (row >= rows) return;
  for (int i = 0; i < dim / 2; ++i) {
    const int angle = row / heads * (dim / 2) + i;
    const float left = __half2float(x[row * dim + i]), right = __half2float(x[row * dim + dim / 2 + i]);
    y[row * dim + i] = __float2half(left * cos[angle] - right * sin[angle]);
    y[row * dim + dim / 2 + i] = __float2half(right * cos[angle] + left * sin[angle]);
  }
}

extern "C" void solve(const half* x, const float* cos, const float* sin, half* y, int tokens, int heads, int dim) {
  const int rows = tokens * heads;
  rotate<<<(rows + THREADS - 1) / THREADS, THREADS>>>(x, cos, sin, y, rows, heads, dim);
}
