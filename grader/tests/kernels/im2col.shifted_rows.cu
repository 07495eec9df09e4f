// Each row of the matrix is a shifted copy of a channel. Blocks take bands of its lines, and threads go along them.
// variant: BLOCKS=65536 THREADS=256; sound
// variant: BLOCKS=65536 THREADS=1; slow: idle lanes
// variant: BLOCKS=64 THREADS=128; slow: too few warps
#include <algorithm>

constexpr int BLOCKS = 65536;
constexpr int THREADS = 256;
constexpr int BAND = 16;

__global__ void shift(const float* __restrict__ in, float* __restrict__ out, int height, int width, int k, int bands,
                      int tasks) {
  const int out_height = height - k + 1, out_width = width - k + 1;
  for (int task = blockIdx.x; task < tasks; task += gridDim.x) {
    const int row = task / bands, top = task % bands * BAND, lines = min(BAND, out_height - top);
    const float* from = in + (row / (k * k) * height + row / k % k + top) * width + row % k;
    float* to = out + (row * out_height + top) * out_width;
    for (int x = threadIdx.x; x < out_width; x += THREADS) {
      for (int y = 0; y < lines; ++y) to[y * out_width + x] = from[y * width + x];
    }
  }
}

extern "C" void solve(const float* in, float* out, int channels, int height, int width, int k) {
  const int bands = (height - k + BAND) / BAND, tasks = channels * k * k * bands;
  shift<<<std::min(BLOCKS, tasks), THREADS>>>(in, out, height, width, k, bands, tasks);
}
