// expect: wrong-result
// The variance is E[x^2] - E[x]^2 in float, which cancels when the mean dwarfs the spread.
#include <cuda_runtime.h>

__device__ float warp_sum(float value) {
  for (int step = 1; step < 32; step *= 2) value += __shfl_xor_sync(~0u, value, step);
  return value;
}

__global__ void group_norm(const float* x, const float* weight, const float* bias, float* y, int channels, int spatial,
                           int length, float eps) {
  const int first = blockIdx.x * length;
  float sum = 0.0f, squares = 0.0f;
  for (int i = first + threadIdx.x; i < first + length; i += 32) {
    sum += x[i];
    squares += x[i] * x[i];
  }
  const float mean = warp_sum(sum) / length;
  const float scale = rsqrtf(warp_sum(squares) / length - mean * mean + eps);
  for (int i = first + threadIdx.x; i < first + length; i += 32) {
    const int channel = i / spatial % channels;
    y[i] = (x[i] - mean) * scale * weight[channel] + bias[channel];
  }
}

extern "C" void solve(const float* x, const float* weight, const float* bias, float* y, int batch, int channels,
                      int spatial, int groups, float eps) {
  group_norm<<<batch * groups, 32>>>(x, weight, bias, y, channels, spatial, channels / groups * spatial, eps);
}
