// expect: wrong-result
// eps is added to the standard deviation instead of the variance.
#include <cuda_runtime.h>

__global__ void layer_norm(const float* x, const float* weight, const float* bias, float* y, int cols, float eps) {
  x += blockIdx.x * cols;
  y += blockIdx.x * cols;
  float mean = 0.0f, variance = 0.0f;
  for (int col = 0; col < cols; ++col) mean += x[col] / cols;
  for (int col = 0; col < cols; ++col) variance += (x[col] - mean) * (x[col] - mean) / cols;
  for (int col = 0; col < cols; ++col) y[col] = (x[col] - mean) / (sqrtf(variance) + eps) * weight[col] + bias[col];
}

extern "C" void solve(const float* x, const float* weight, const float* bias, float* y, int rows, int cols, float eps) {
  layer_norm<<<rows, 1>>>(x, weight, bias, y, cols, eps);
}
