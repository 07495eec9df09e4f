// spmv_coo, first attempt: a thread and an atomic for each entry.
#include <cuda_runtime.h>

constexpr int THREADS = 256;

__global__ void add_entries(const int* row, const int* col, const float* value, const float* x, float* y, int nnz) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < nnz) atomicAdd(&y[row[i]], value[i] * x[col[i]]);
}

extern "C" void solve(const int* row, const int* col, const float* value, const float* x, float* y, int rows, int cols,
                      int nnz) {
  cudaMemsetAsync(y, 0, rows * sizeof(float));
  if (nnz > 0) add_entries<<<(nnz + THREADS - 1) / THREADS, THREADS>>>(row, col, value, x, y, nnz);
}
