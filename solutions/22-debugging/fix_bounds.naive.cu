// fix_bounds, the timid repair: one block walks over the whole image, so no grid or scratch array can be too small.
#include <cuda_runtime.h>

constexpr int THREADS = 1024;

__device__ int clamped(int index, int size) { return min(max(index, 0), size - 1); }

__device__ float smoothed(const float* row, int x, int width) {
  return 0.25f * row[clamped(x - 1, width)] + 0.5f * row[x] + 0.25f * row[clamped(x + 1, width)];
}

__global__ void halve(const float* in, float* out, int height, int width) {
  const int out_height = (height + 1) / 2;
  const int out_width = (width + 1) / 2;
  for (int i = threadIdx.x; i < out_height * out_width; i += THREADS) {
    const int y = 2 * (i / out_width);
    const int x = 2 * (i % out_width);
    const float above = smoothed(&in[clamped(y - 1, height) * width], x, width);
    const float below = smoothed(&in[clamped(y + 1, height) * width], x, width);
    out[i] = 0.25f * above + 0.5f * smoothed(&in[y * width], x, width) + 0.25f * below;
  }
}

extern "C" void solve(const float* in, float* out, int height, int width) {
  halve<<<1, THREADS>>>(in, out, height, width);
}
