// row_sum, first attempt: one thread for each row. The lanes of a warp read addresses that are a whole row apart.
#include <cuda_runtime.h>

constexpr int THREADS = 256;

__global__ void add_rows(const float* x, float* out, int rows, int cols) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0.0f;
  for (int col = 0; col < cols; ++col) sum += x[row * cols + col];
  out[row] = sum;
}

extern "C" void solve(const float* x, float* out, int rows, int cols) {
  add_rows<<<(rows + THREADS - 1) / THREADS, THREADS>>>(x, out, rows, cols);
}
