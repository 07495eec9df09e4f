// expect: pass
// misses: balanced
// A warp for each row.
__global__ void multiply(const int* row_start, const int* col, const float* value, const float* x, float* y, int rows) {
  const int r = blockIdx.x * blockDim.y + threadIdx.y;
  if (r >= rows) return;
  float sum = 0.0f;
  for (int i = row_start[r] + threadIdx.x; i < row_start[r + 1]; i += 32) sum += value[i] * x[col[i]];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(0xffffffff, sum, distance);
  if (threadIdx.x == 0) y[r] = sum;
}

extern "C" void solve(const int* row_start, const int* col, const float* value, const float* x, float* y, int rows,
                      int cols, int nnz) {
  multiply<<<(rows + 7) / 8, dim3(32, 8)>>>(row_start, col, value, x, y, rows);
}
