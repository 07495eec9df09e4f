// l2_norm: a warp for each row. One pass finds the row's length, and a second divides by it.
#include <cuda_runtime.h>

constexpr int WARP = 32;
constexpr int THREADS = 256;
constexpr unsigned ALL_LANES = 0xffffffff;

// Every lane gets the sum.
__device__ float warp_sum(float value) {
  for (int step = WARP / 2; step > 0; step /= 2) value += __shfl_xor_sync(ALL_LANES, value, step);
  return value;
}

__global__ void normalize(const float* x, float* y, int rows, int cols, float eps) {
  const int row = (blockIdx.x * THREADS + threadIdx.x) / WARP;
  const int lane = threadIdx.x % WARP;
  if (row >= rows) return;
  x += row * cols;
  y += row * cols;

  float squares = 0.0f;
  for (int col = lane; col < cols; col += WARP) squares += x[col] * x[col];
  const float scale = 1.0f / fmaxf(sqrtf(warp_sum(squares)), eps);
  for (int col = lane; col < cols; col += WARP) y[col] = x[col] * scale;
}

extern "C" void solve(const float* x, float* y, int rows, int cols, float eps) {
  const int blocks = (rows * WARP + THREADS - 1) / THREADS;
  normalize<<<blocks, THREADS>>>(x, y, rows, cols, eps);
}
