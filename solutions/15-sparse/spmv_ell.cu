// spmv_ell: a thread for each row, so that a warp reads 32 neighbouring slots in every step.
#include <cuda_runtime.h>

constexpr int THREADS = 256;

__global__ void multiply_padded_rows(const int* col, const float* value, const float* x, float* y, int rows,
                                     int width) {
  const int r = blockIdx.x * THREADS + threadIdx.x;
  if (r >= rows) return;
  float total = 0.0f;
  // It does not stop at the first padding. No step then waits for the one before, and their loads overlap.
  for (int t = 0; t < width; ++t) {
    const int slot = t * rows + r;
    const int c = col[slot];
    total += value[slot] * (c >= 0 ? x[c] : 0.0f);
  }
  y[r] = total;
}

extern "C" void solve(const int* col, const float* value, const float* x, float* y, int rows, int cols, int width) {
  multiply_padded_rows<<<(rows + THREADS - 1) / THREADS, THREADS>>>(col, value, x, y, rows, width);
}
