// expect: wrong-result
// It takes column 0 for padding too.
__global__ void multiply(const int* col, const float* value, const float* x, float* y, int rows, int width) {
  const int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float sum = 0.0f;
  for (int t = 0; t < width; ++t) {
    const int slot = t * rows + r;
    if (col[slot] > 0) sum += value[slot] * x[col[slot]];
  }
  y[r] = sum;
}

extern "C" void solve(const int* col, const float* value, const float* x, float* y, int rows, int cols, int width) {
  multiply<<<rows / 256 + 1, 256>>>(col, value, x, y, rows, width);
}
