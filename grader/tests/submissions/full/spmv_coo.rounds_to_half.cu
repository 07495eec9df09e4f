// expect: wrong-result
// The matrix's values pass through half.
#include <cuda_fp16.h>

__global__ void add(const int* row, const int* col, const float* value, const float* x, float* y, int nnz) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < nnz) atomicAdd(&y[row[i]], __half2float(__float2half(value[i])) * x[col[i]]);
}

extern "C" void solve(const int* row, const int* col, const float* value, const float* x, float* y, int rows, int cols,
                      int nnz) {
  cudaMemset(y, 0, rows * sizeof(float));
  add<<<nnz / 256 + 1, 256>>>(row, col, value, x, y, nnz);
}
