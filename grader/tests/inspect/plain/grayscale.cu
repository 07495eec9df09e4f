__global__ void kernel(const float* rgb, float* gray, int height, int width) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= height * width) return;
  const float r = rgb[3 * i], g = rgb[3 * i + 1], b = rgb[3 * i + 2];
  const float mixed = 0.2989f * r + 0.5870f * g + 0.1140f * b;
  gray[i] = mixed;
}

extern "C" void solve(const float* rgb, float* gray, int height, int width) {
  kernel<<<(height * width + 127) / 128, 128>>>(rgb, gray, height, width);
}
