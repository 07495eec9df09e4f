// im2col: a block for each output pixel, whose threads share out the inputs that it sees.
#include <cuda_runtime.h>

constexpr int THREADS = 128;

__global__ void gather_column(const float* in, float* out, int channels, int height, int width, int k) {
  const int y = blockIdx.x / (width - k + 1), x = blockIdx.x % (width - k + 1);
  for (int row = threadIdx.x; row < channels * k * k; row += THREADS) {
    const int c = row / (k * k), i = row / k % k, j = row % k;
    out[row * gridDim.x + blockIdx.x] = in[(c * height + y + i) * width + x + j];
  }
}

extern "C" void solve(const float* in, float* out, int channels, int height, int width, int k) {
  gather_column<<<(height - k + 1) * (width - k + 1), THREADS>>>(in, out, channels, height, width, k);
}
