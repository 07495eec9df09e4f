// expect: wrong-result
// Each window is read column by column, where a filter's weights go row by row.
constexpr int THREADS = 256;

__global__ void copy(const float* in, float* out, int n, int height, int width, int k) {
  const int index = blockIdx.x * THREADS + threadIdx.x;
  if (index >= n) return;
  const int out_width = width - k + 1, pixels = (height - k + 1) * out_width;
  const int row = index / pixels, pixel = index % pixels;
  const int y = pixel / out_width + row % k, x = pixel % out_width + row / k % k;
  out[index] = in[(row / (k * k) * height + y) * width + x];
}

extern "C" void solve(const float* in, float* out, int channels, int height, int width, int k) {
  const int n = channels * k * k * (height - k + 1) * (width - k + 1);
  copy<<<(n + THREADS - 1) / THREADS, THREADS>>>(in, out, n, height, width, k);
}
