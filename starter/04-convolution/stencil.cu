// stencil: out = center * cell + neighbor * (its six neighbours). Cells on a face are copied.
// The task and its hints: chapters/04-convolution/stencil.md
#include <cuda_runtime.h>

__global__ void sweep(const float* in, float* out, int nz, int ny, int nx, float center, float neighbor) {
  // TODO: compute this thread's cell, or copy it if it is on a face. Once that passes, go for the reuse goal.
}

extern "C" void solve(const float* in, float* out, int nz, int ny, int nx, float center, float neighbor) {
  // TODO: launch sweep on a grid that covers all three dimensions.
}
