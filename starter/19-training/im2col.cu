// im2col: out[(c * k + i) * k + j][y * (width - k + 1) + x] = in[c][y + i][x + j], for every window (y, x).
// The task and its hints: chapters/19-training/im2col.md
#include <cuda_runtime.h>

__global__ void copy_windows(const float* in, float* out, int channels, int height, int width, int k) {
  // TODO: copy this thread's elements. Choose them so that a warp stores to neighbouring addresses.
}

// Runs on the CPU. in and out point to the GPU's memory.
extern "C" void solve(const float* in, float* out, int channels, int height, int width, int k) {
  // TODO: launch copy_windows.
}
