// expect: race
// Entries of one row add to its element at the same time.
__global__ void add(const int* row, const int* col, const float* value, const float* x, float* y, int nnz) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < nnz) y[row[i]] += value[i] * x[col[i]];  // <- here
}

extern "C" void solve(const int* row, const int* col, const float* value, const float* x, float* y, int rows, int cols,
                      int nnz) {
  cudaMemset(y, 0, rows * sizeof(float));
  add<<<nnz / 256 + 1, 256>>>(row, col, value, x, y, nnz);
}
