__global__ void kernel(const float* in, float* out, int height, int width, int radius) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= height * width) return;
  float sum = 0;
  int count = 0;
  for (int y = i / width - radius; y <= i / width + radius; ++y) {
    for (int x = i % width - radius; x <= i % width + radius; ++x) {
      if (y < 0 || y >= height || x < 0 || x >= width) continue;
      sum += in[y * width + x];
      ++count;
    }
  }
  const float share = 1.0f / count;
  out[i] = sum * share;
}

extern "C" void solve(const float* in, float* out, int height, int width, int radius) {
  kernel<<<(height * width + 127) / 128, 128>>>(in, out, height, width, radius);
}
