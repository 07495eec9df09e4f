__global__ void kernel(const float* x, float* out, int rows, int cols) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= rows) return;
  float sum = 0;
  for (int j = 0; j < cols; ++j) {
    sum += x[i * cols + j];
  }
  out[i] = sum;
}

extern "C" void solve(const float* x, float* out, int rows, int cols) {
  kernel<<<(rows + 127) / 128, 128>>>(x, out, rows, cols);
}
