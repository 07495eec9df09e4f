// im2col: a thread copies one window of one channel, and neighbouring threads take neighbouring windows.
#include <cuda_runtime.h>

constexpr int THREADS = 256;

__global__ void copy_windows(const float* in, float* out, int height, int width, int k) {
  const int out_width = width - k + 1;
  const int n = (height - k + 1) * out_width;  // windows in a channel, and columns of the matrix
  const int pixel = blockIdx.x * THREADS + threadIdx.x;
  const int channel = blockIdx.y;
  if (pixel >= n) return;

  // The one division serves all k * k elements.
  const float* window = in + (channel * height + pixel / out_width) * width + pixel % out_width;
  float* column = out + channel * k * k * n + pixel;
  for (int dy = 0; dy < k; ++dy) {
    for (int dx = 0; dx < k; ++dx) column[(dy * k + dx) * n] = window[dy * width + dx];
  }
}

extern "C" void solve(const float* in, float* out, int channels, int height, int width, int k) {
  const int pixels = (height - k + 1) * (width - k + 1);
  const dim3 grid((pixels + THREADS - 1) / THREADS, channels);
  copy_windows<<<grid, THREADS>>>(in, out, height, width, k);
}
