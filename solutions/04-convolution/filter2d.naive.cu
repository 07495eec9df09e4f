// filter2d, naive: one thread for each pixel, which reads its window and the filter from global memory.
#include <cuda_runtime.h>

__global__ void convolve(const float* in, const float* filter, float* out, int height, int width, int radius) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= height || col >= width) return;
  const int side = 2 * radius + 1;
  float sum = 0.0f;
  for (int dy = 0; dy < side; ++dy) {
    for (int dx = 0; dx < side; ++dx) {
      const int y = row - radius + dy, x = col - radius + dx;
      if (y >= 0 && y < height && x >= 0 && x < width) sum += filter[dy * side + dx] * in[y * width + x];
    }
  }
  out[row * width + col] = sum;
}

extern "C" void solve(const float* in, const float* filter, float* out, int height, int width, int radius) {
  const dim3 block(32, 8);
  const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  convolve<<<grid, block>>>(in, filter, out, height, width, radius);
}
