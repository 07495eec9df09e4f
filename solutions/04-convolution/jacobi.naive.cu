// jacobi, naive: a launch for each step, between two arrays that change places.
#include <cuda_runtime.h>

#include <utility>

__global__ void relax(const float* from, float* to, int height, int width) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= height || col >= width) return;
  const int i = row * width + col;
  const bool on_edge = row == 0 || row == height - 1 || col == 0 || col == width - 1;
  to[i] = on_edge ? from[i] : 0.25f * (from[i - 1] + from[i + 1] + from[i - width] + from[i + width]);
}

extern "C" void solve(const float* in, float* out, int height, int width, int steps) {
  const dim3 block(32, 8);
  const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  const size_t bytes = sizeof(float) * height * width;
  float* scratch;
  cudaMallocAsync(&scratch, bytes, 0);

  float *current = out, *next = scratch;
  cudaMemcpyAsync(current, in, bytes, cudaMemcpyDeviceToDevice);
  for (int step = 0; step < steps; ++step) {
    relax<<<grid, block>>>(current, next, height, width);
    std::swap(current, next);
  }
  if (current != out) cudaMemcpyAsync(out, current, bytes, cudaMemcpyDeviceToDevice);
  cudaFreeAsync(scratch, 0);
}
