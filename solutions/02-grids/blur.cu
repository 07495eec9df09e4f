// blur: the mean of a rectangle is the mean of its rows' means, so blur across and then down.
#include <cuda_runtime.h>

__global__ void blur_across(const float* in, float* out, int height, int width, int radius) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= height || col >= width) return;
  const int left = max(col - radius, 0), right = min(col + radius, width - 1);
  float sum = 0.0f;
  for (int x = left; x <= right; ++x) sum += in[row * width + x];
  out[row * width + col] = sum / (right - left + 1);
}

__global__ void blur_down(const float* in, float* out, int height, int width, int radius) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= height || col >= width) return;
  const int top = max(row - radius, 0), bottom = min(row + radius, height - 1);
  float sum = 0.0f;
  for (int y = top; y <= bottom; ++y) sum += in[y * width + col];
  out[row * width + col] = sum / (bottom - top + 1);
}

extern "C" void solve(const float* in, float* out, int height, int width, int radius) {
  const dim3 block(32, 8);
  const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  float* row_means;
  cudaMallocAsync(&row_means, sizeof(float) * height * width, 0);
  blur_across<<<grid, block>>>(in, row_means, height, width, radius);
  // This launch starts only when every block of the one before has finished.
  blur_down<<<grid, block>>>(row_means, out, height, width, radius);
  cudaFreeAsync(row_means, 0);
}
