// expect: goals
// Sums of x and its square are taken about the row's first element, which removes the large mean.
#include <cuda_runtime.h>

__device__ float warp_sum(float value) {
  for (int step = 1; step < 32; step *= 2) value += __shfl_xor_sync(~0u, value, step);
  return value;
}

__global__ void layer_norm(const float* x, const float* weight, const float* bias, float* y, int cols, float eps) {
  x += blockIdx.x * cols;
  y += blockIdx.x * cols;
  const float origin = x[0];
  float sum = 0.0f, squares = 0.0f;
  for (int col = threadIdx.x; col < cols; col += 32) {
    const float distance = x[col] - origin;
    sum += distance;
    squares += distance * distance;
  }
  const float offset = warp_sum(sum) / cols;
  const float scale = rsqrtf(warp_sum(squares) / cols - offset * offset + eps), shift = -(origin + offset) * scale;
  for (int col = threadIdx.x; col < cols; col += 32) y[col] = fmaf(x[col], scale, shift) * weight[col] + bias[col];
}

extern "C" void solve(const float* x, const float* weight, const float* bias, float* y, int rows, int cols, float eps) {
  layer_norm<<<rows, 32>>>(x, weight, bias, y, cols, eps);
}
