__global__ void kernel(const float* in, float* out, int rows, int cols) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= rows * cols) return;
  const int row = i / cols, col = i % cols;
  const float value = in[row * cols + col];
  out[col * rows + row] = value;
}

extern "C" void solve(const float* in, float* out, int rows, int cols) {
  kernel<<<(rows * cols + 127) / 128, 128>>>(in, out, rows, cols);
}
