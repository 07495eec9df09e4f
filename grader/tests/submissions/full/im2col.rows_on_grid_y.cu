// expect: invalid-launch
// Each row of the matrix gets its own blockIdx.y, of which there are only 65,535.
constexpr int THREADS = 32;

__global__ void copy(const float* in, float* out, int pixels, int height, int width, int k) {
  const int pixel = blockIdx.x * THREADS + threadIdx.x, row = blockIdx.y, out_width = width - k + 1;
  if (pixel >= pixels) return;
  const int y = pixel / out_width + row / k % k, x = pixel % out_width + row % k;
  out[row * pixels + pixel] = in[(row / (k * k) * height + y) * width + x];
}

extern "C" void solve(const float* in, float* out, int channels, int height, int width, int k) {
  const int pixels = (height - k + 1) * (width - k + 1);
  copy<<<dim3((pixels + THREADS - 1) / THREADS, channels * k * k), THREADS>>>(in, out, pixels, height, width, k);
}
