// jacobi: `steps` times, each inner cell becomes the mean of its four neighbours. Edge cells stay.
// The task and its hints: chapters/04-convolution/jacobi.md
#include <cuda_runtime.h>

__global__ void relax(const float* from, float* to, int height, int width) {
  // TODO: take one step for this thread's cell. Once that passes, take several steps in each launch.
}

extern "C" void solve(const float* in, float* out, int height, int width, int steps) {
  // TODO: allocate a second array, and launch relax once for each step. The last step must end up in out.
}
