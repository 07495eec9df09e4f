// expect: wrong-result
// eps is added to the length instead of being a floor under it.
#include <cuda_runtime.h>

__global__ void normalize(const float* x, float* y, int cols, float eps) {
  x += blockIdx.x * cols;
  y += blockIdx.x * cols;
  float squares = 0.0f;
  for (int col = 0; col < cols; ++col) squares += x[col] * x[col];
  for (int col = 0; col < cols; ++col) y[col] = x[col] / (sqrtf(squares) + eps);
}

extern "C" void solve(const float* x, float* y, int rows, int cols, float eps) {
  normalize<<<rows, 1>>>(x, y, cols, eps);
}
