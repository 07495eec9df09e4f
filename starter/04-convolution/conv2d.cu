// conv2d: slide a channels x k x k filter over each image, once for each output channel.
// The task and its hints: chapters/04-convolution/conv2d.md
#include <cuda_runtime.h>

__global__ void convolve(const float* in, const float* filter, float* out, int channels, int height, int width, int k) {
  // TODO: add up this thread's output. Once that passes, keep the block's pixels and weights in shared memory.
}

extern "C" void solve(const float* in, const float* filter, float* out, int batch, int channels, int height, int width,
                      int k) {
  // TODO: launch convolve with a thread for each output. The output is k - 1 smaller than the input each way.
}
