// filter2d: slide a centred square filter over an image, with 0 outside it.
// The task and its hints: chapters/04-convolution/filter2d.md
#include <cuda_runtime.h>

__global__ void convolve(const float* in, const float* filter, float* out, int height, int width, int radius) {
  // TODO: add up this thread's pixel. Once that passes, stop loading each weight and pixel so many times.
}

extern "C" void solve(const float* in, const float* filter, float* out, int height, int width, int radius) {
  // TODO: launch convolve on a grid that covers the image.
}
