// expect: wrong-result
// Each row gets the right columns and the right values, but in opposite orders.
__global__ void convert(const int* row, const int* col, const float* value, int* row_start, int* csr_col,
                        float* csr_value, int rows, int nnz) {
  for (int i = 0; i < nnz; ++i) ++row_start[row[i]];
  for (int r = 0; r < rows; ++r) row_start[r + 1] += row_start[r];
  for (int i = 0; i < nnz; ++i) csr_col[--row_start[row[i]]] = col[i];
  for (int i = 0; i < nnz; ++i) csr_value[row_start[row[i]]++] = value[i];
  for (int i = 0; i < nnz; ++i) --row_start[row[i]];
}

extern "C" void solve(const int* row, const int* col, const float* value, int* row_start, int* csr_col,
                      float* csr_value, int rows, int nnz) {
  cudaMemset(row_start, 0, (rows + 1) * sizeof(int));
  convert<<<1, 1>>>(row, col, value, row_start, csr_col, csr_value, rows, nnz);
}
