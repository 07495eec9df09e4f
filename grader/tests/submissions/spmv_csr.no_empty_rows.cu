// expect: wrong-result
// A thread walks along its entries, and takes the end of one row for the start of the very next.
__global__ void multiply(const int* row_start, const int* col, const float* value, const float* x, float* y, int nnz) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * 16;
  if (first >= nnz) return;
  int r = 0;
  while (row_start[r + 1] <= first) ++r;
  for (int i = first; i < min(first + 16, nnz); ++i) {
    if (i >= row_start[r + 1]) ++r;
    atomicAdd(&y[r], value[i] * x[col[i]]);
  }
}

extern "C" void solve(const int* row_start, const int* col, const float* value, const float* x, float* y, int rows,
                      int cols, int nnz) {
  cudaMemset(y, 0, rows * sizeof(float));
  multiply<<<nnz / 1024 + 1, 64>>>(row_start, col, value, x, y, nnz);
}
