#include <cmath>

__global__ void kernel(const float* x, float* y, int outer, int dim, int inner) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= outer * inner) return;
  const int first = i / inner * dim * inner + i % inner;
  float top = -INFINITY;
  for (int d = 0; d < dim; ++d) top = fmaxf(top, x[first + d * inner]);
  float total = 0;
  for (int d = 0; d < dim; ++d) total += y[first + d * inner] = expf(x[first + d * inner] - top);
  for (int d = 0; d < dim; ++d) y[first + d * inner] /= total;
}

extern "C" void solve(const float* x, float* y, int outer, int dim, int inner) {
  kernel<<<(outer * inner + 127) / 128, 128>>>(x, y, outer, dim, inner);
}
