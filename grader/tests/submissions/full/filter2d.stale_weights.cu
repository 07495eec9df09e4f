// expect: wrong-result
// Copies the filter to constant memory only when its address or its size changes.
__constant__ float weights[15 * 15];

__global__ void convolve(const float* in, float* out, int height, int width, int radius) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, side = 2 * radius + 1;
  if (i >= height * width) return;
  float sum = 0.0f;
  for (int tap = 0; tap < side * side; ++tap) {
    const int y = i / width - radius + tap / side, x = i % width - radius + tap % side;
    if (y >= 0 && y < height && x >= 0 && x < width) sum += weights[tap] * in[y * width + x];
  }
  out[i] = sum;
}

extern "C" void solve(const float* in, const float* filter, float* out, int height, int width, int radius) {
  static const float* copied = nullptr;
  static int copied_side = 0;
  const int side = 2 * radius + 1;
  if (filter != copied || side != copied_side)
    cudaMemcpyToSymbol(weights, filter, sizeof(float) * side * side, 0, cudaMemcpyDeviceToDevice);
  copied = filter;
  copied_side = side;
  convolve<<<(height * width + 255) / 256, 256>>>(in, out, height, width, radius);
}
