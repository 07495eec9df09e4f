// conv1d: out[i] = the sum of filter[j + radius] * in[i + j], for j from -radius to radius, with 0 outside the signal.
// The task and its hints: chapters/04-convolution/conv1d.md
#include <cuda_runtime.h>

__global__ void convolve(const float* in, const float* filter, float* out, int n, int radius) {
  // TODO: add up this thread's output. Once that passes, stop loading each weight and sample so many times.
}

extern "C" void solve(const float* in, const float* filter, float* out, int n, int radius) {
  // TODO: launch convolve with a thread for each output.
}
