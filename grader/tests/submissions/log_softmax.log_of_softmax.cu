// expect: wrong-result
// The logarithm is taken of a probability, which has underflowed to zero far below the maximum.
#include <cuda_runtime.h>

__global__ void log_softmax(const float* x, float* y, int cols) {
  x += blockIdx.x * cols;
  y += blockIdx.x * cols;
  float top = -INFINITY, sum = 0.0f;
  for (int col = 0; col < cols; ++col) top = fmaxf(top, x[col]);
  for (int col = 0; col < cols; ++col) sum += expf(x[col] - top);
  for (int col = 0; col < cols; ++col) y[col] = logf(expf(x[col] - top) / sum);
}

extern "C" void solve(const float* x, float* y, int rows, int cols) { log_softmax<<<rows, 1>>>(x, y, cols); }
