// blur: each pixel becomes the mean of the pixels within radius of it, across and down.
// The task and its hints: chapters/02-grids/blur.md
#include <cuda_runtime.h>

__global__ void blur(const float* in, float* out, int height, int width, int radius) {
  // TODO: average the part of this thread's window that lies in the image.
}

extern "C" void solve(const float* in, float* out, int height, int width, int radius) {
  // TODO: launch blur with a thread for each pixel. Once that passes, go for the reuse goal.
}
