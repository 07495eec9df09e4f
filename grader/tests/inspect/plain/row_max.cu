#include <cfloat>
#include <cmath>

__global__ void kernel(const float* x, float* out, int rows, int cols) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= rows) return;
  float best = -INFINITY;
  for (int j = 0; j < cols; ++j) {
    best = fmaxf(best, x[i * cols + j]);
  }
  out[i] = best;
}

extern "C" void solve(const float* x, float* out, int rows, int cols) {
  kernel<<<(rows + 127) / 128, 128>>>(x, out, rows, cols);
}
