// expect: wrong-result
// A row's length is kept in 16 bits.
__global__ void multiply(const int* row_start, const int* col, const float* value, const float* x, float* y, int rows) {
  const int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  const auto length = static_cast<unsigned short>(row_start[r + 1] - row_start[r]);
  float sum = 0.0f;
  for (int i = row_start[r]; i < row_start[r] + length; ++i) sum += value[i] * x[col[i]];
  y[r] = sum;
}

extern "C" void solve(const int* row_start, const int* col, const float* value, const float* x, float* y, int rows,
                      int cols, int nnz) {
  multiply<<<rows / 256 + 1, 256>>>(row_start, col, value, x, y, rows);
}
