// expect: pass
// misses: parallel
// Each row gets its own allocation, launch of one thread, wait and copy.
__global__ void add_up(const float* row, float* sum, int cols) {
  *sum = 0.0f;
  for (int col = 0; col < cols; ++col) *sum += row[col];
}

extern "C" void solve(const float* x, float* out, int rows, int cols) {
  for (int row = 0; row < rows; ++row) {
    float* sum;
    cudaMalloc(&sum, sizeof(float));
    add_up<<<1, 1>>>(x + row * cols, sum, cols);
    cudaDeviceSynchronize();
    cudaMemcpy(out + row, sum, sizeof(float), cudaMemcpyDeviceToDevice);
    cudaFree(sum);
  }
}
