// softmax: a thread for each line, which it reads three times: for the maximum, the sum and the quotients.
#include <cuda_runtime.h>

#include <cfloat>

constexpr int THREADS = 256;

__global__ void softmax(const float* x, float* y, int lines, int dim, int inner) {
  const int line = blockIdx.x * THREADS + threadIdx.x;
  if (line >= lines) return;
  const int first = line / inner * dim * inner + line % inner;
  x += first;
  y += first;

  float top = -FLT_MAX;
  for (int d = 0; d < dim; ++d) top = fmaxf(top, x[d * inner]);
  float sum = 0.0f;
  for (int d = 0; d < dim; ++d) sum += expf(x[d * inner] - top);
  for (int d = 0; d < dim; ++d) y[d * inner] = expf(x[d * inner] - top) / sum;
}

extern "C" void solve(const float* x, float* y, int outer, int dim, int inner) {
  const int lines = outer * inner;
  softmax<<<(lines + THREADS - 1) / THREADS, THREADS>>>(x, y, lines, dim, inner);
}
