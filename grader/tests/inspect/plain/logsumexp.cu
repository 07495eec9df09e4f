#include <cmath>

__global__ void kernel(const float* x, float* out, int rows, int cols) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= rows) return;
  float top = -INFINITY;
  for (int j = 0; j < cols; ++j) top = fmaxf(top, x[i * cols + j]);
  float total = 0;
  for (int j = 0; j < cols; ++j) total += expf(x[i * cols + j] - top);
  out[i] = top + logf(total);
}

extern "C" void solve(const float* x, float* out, int rows, int cols) {
  kernel<<<(rows + 127) / 128, 128>>>(x, out, rows, cols);
}
