// expect: wrong-result
// The maximum starts at zero, so every exponential of a very negative line underflows and the quotient is 0 / 0.
#include <cuda_runtime.h>

__global__ void softmax(const float* x, float* y, int dim, int inner) {
  const int first = blockIdx.x / inner * dim * inner + blockIdx.x % inner;
  float top = 0.0f, sum = 0.0f;
  for (int d = 0; d < dim; ++d) top = fmaxf(top, x[first + d * inner]);
  for (int d = 0; d < dim; ++d) sum += expf(x[first + d * inner] - top);
  for (int d = 0; d < dim; ++d) y[first + d * inner] = expf(x[first + d * inner] - top) / sum;
}

extern "C" void solve(const float* x, float* y, int outer, int dim, int inner) {
  softmax<<<outer * inner, 1>>>(x, y, dim, inner);
}
