// expect: goals
// A warp for each group sums x and its square in double, which has digits to spare, and loads weights per element.
#include <cuda_runtime.h>

__device__ double warp_sum(double value) {
  for (int step = 1; step < 32; step *= 2) value += __shfl_xor_sync(~0u, value, step);
  return value;
}

__global__ void group_norm(const float* x, const float* weight, const float* bias, float* y, int channels, int spatial,
                           int length, float eps) {
  const int first = blockIdx.x * length;
  double sum = 0.0, squares = 0.0;
  for (int i = first + threadIdx.x; i < first + length; i += 32) {
    sum += x[i];
    squares += double{x[i]} * x[i];
  }
  const double mean = warp_sum(sum) / length;
  const float scale = rsqrtf(static_cast<float>(warp_sum(squares) / length - mean * mean) + eps);
  for (int i = first + threadIdx.x; i < first + length; i += 32) {
    const int channel = i / spatial % channels;
    y[i] = (x[i] - static_cast<float>(mean)) * scale * weight[channel] + bias[channel];
  }
}

extern "C" void solve(const float* x, const float* weight, const float* bias, float* y, int batch, int channels,
                      int spatial, int groups, float eps) {
  group_norm<<<batch * groups, 32>>>(x, weight, bias, y, channels, spatial, channels / groups * spatial, eps);
}
