// spmv_csr, first attempt: a thread for each row.
#include <cuda_runtime.h>

constexpr int THREADS = 256;

__global__ void multiply_rows(const int* row_start, const int* col, const float* value, const float* x, float* y,
                              int rows) {
  const int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float sum = 0.0f;
  for (int i = row_start[r]; i < row_start[r + 1]; ++i) sum += value[i] * x[col[i]];
  y[r] = sum;
}

extern "C" void solve(const int* row_start, const int* col, const float* value, const float* x, float* y, int rows,
                      int cols, int nnz) {
  multiply_rows<<<(rows + THREADS - 1) / THREADS, THREADS>>>(row_start, col, value, x, y, rows);
}
