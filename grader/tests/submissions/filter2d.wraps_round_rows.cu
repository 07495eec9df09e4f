// expect: wrong-result
// Tests only the flat index, so a window that leaves one row comes back in the next.

__global__ void convolve(const float* in, const float* filter, float* out, int height, int width, int radius) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, side = 2 * radius + 1;
  if (i >= height * width) return;
  float sum = 0.0f;
  for (int dy = 0; dy < side; ++dy) {
    for (int dx = 0; dx < side; ++dx) {
      const int y = i / width - radius + dy, x = i % width - radius + dx;
      if (y * width + x >= 0 && y * width + x < height * width) sum += filter[dy * side + dx] * in[y * width + x];
    }
  }
  out[i] = sum;
}

extern "C" void solve(const float* in, const float* filter, float* out, int height, int width, int radius) {
  convolve<<<(height * width + 255) / 256, 256>>>(in, filter, out, height, width, radius);
}
