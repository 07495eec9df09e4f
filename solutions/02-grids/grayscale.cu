// grayscale: one thread for each pixel, with x along the rows so that a warp reads neighbouring pixels.
#include <cuda_runtime.h>

__global__ void to_gray(const float* rgb, float* gray, int height, int width) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= height || col >= width) return;
  const int pixel = row * width + col;
  gray[pixel] = 0.2989f * rgb[3 * pixel] + 0.5870f * rgb[3 * pixel + 1] + 0.1140f * rgb[3 * pixel + 2];
}

extern "C" void solve(const float* rgb, float* gray, int height, int width) {
  const dim3 block(32, 8);
  const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  to_gray<<<grid, block>>>(rgb, gray, height, width);
}
