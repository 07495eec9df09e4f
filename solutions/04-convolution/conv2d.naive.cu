// conv2d, naive: one thread for each output, which reads its window and its filter from global memory.
#include <cuda_runtime.h>

__global__ void convolve(const float* in, const float* filter, float* out, int channels, int height, int width, int k) {
  const int out_height = height - k + 1, out_width = width - k + 1;
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int image = blockIdx.z / channels, out_channel = blockIdx.z % channels;
  if (row >= out_height || col >= out_width) return;

  float sum = 0.0f;
  for (int channel = 0; channel < channels; ++channel) {
    const float* plane = in + (image * channels + channel) * height * width;
    const float* weights = filter + (out_channel * channels + channel) * k * k;
    for (int dy = 0; dy < k; ++dy)
      for (int dx = 0; dx < k; ++dx) sum += plane[(row + dy) * width + col + dx] * weights[dy * k + dx];
  }
  out[(blockIdx.z * out_height + row) * out_width + col] = sum;
}

extern "C" void solve(const float* in, const float* filter, float* out, int batch, int channels, int height, int width,
                      int k) {
  const int out_height = height - k + 1, out_width = width - k + 1;
  const dim3 block(16, 16);
  const dim3 grid((out_width + block.x - 1) / block.x, (out_height + block.y - 1) / block.y, batch * channels);
  convolve<<<grid, block>>>(in, filter, out, channels, height, width, k);
}
