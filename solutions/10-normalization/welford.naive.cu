// welford: a warp for each row, which it reads three times: for the mean, the variance and the output.
#include <cuda_runtime.h>

constexpr int WARP = 32;
constexpr int THREADS = 256;
constexpr unsigned ALL_LANES = 0xffffffff;

// Every lane gets the sum.
__device__ float warp_sum(float value) {
  for (int step = WARP / 2; step > 0; step /= 2) value += __shfl_xor_sync(ALL_LANES, value, step);
  return value;
}

__global__ void layer_norm(const float* x, const float* weight, const float* bias, float* y, int rows, int cols,
                           float eps) {
  const int row = (blockIdx.x * THREADS + threadIdx.x) / WARP;
  const int lane = threadIdx.x % WARP;
  if (row >= rows) return;
  x += row * cols;
  y += row * cols;

  float sum = 0.0f;
  for (int col = lane; col < cols; col += WARP) sum += x[col];
  const float mean = warp_sum(sum) / cols;

  float squares = 0.0f;
  for (int col = lane; col < cols; col += WARP) squares += (x[col] - mean) * (x[col] - mean);
  const float scale = rsqrtf(warp_sum(squares) / cols + eps);

  for (int col = lane; col < cols; col += WARP) y[col] = (x[col] - mean) * scale * weight[col] + bias[col];
}

extern "C" void solve(const float* x, const float* weight, const float* bias, float* y, int rows, int cols, float eps) {
  const int blocks = (rows * WARP + THREADS - 1) / THREADS;
  layer_norm<<<blocks, THREADS>>>(x, weight, bias, y, rows, cols, eps);
}
