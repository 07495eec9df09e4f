// grayscale, naive: x picks the row, so the threads of a warp read pixels that lie a whole row apart.
#include <cuda_runtime.h>

__global__ void to_gray(const float* rgb, float* gray, int height, int width) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  const int col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= height || col >= width) return;
  const int pixel = row * width + col;
  gray[pixel] = 0.2989f * rgb[3 * pixel] + 0.5870f * rgb[3 * pixel + 1] + 0.1140f * rgb[3 * pixel + 2];
}

extern "C" void solve(const float* rgb, float* gray, int height, int width) {
  const dim3 block(32, 8);
  const dim3 grid((height + block.x - 1) / block.x, (width + block.y - 1) / block.y);
  to_gray<<<grid, block>>>(rgb, gray, height, width);
}
