// expect: wrong-result
// The search starts from -FLT_MAX, which is above everything in a row of -inf.
#include <cuda_runtime.h>

#include <cfloat>

__global__ void find_maxima(const float* x, float* out, int cols) {
  float best = -FLT_MAX;
  for (int col = 0; col < cols; ++col) best = fmaxf(best, x[blockIdx.x * cols + col]);
  out[blockIdx.x] = best;
}

extern "C" void solve(const float* x, float* out, int rows, int cols) { find_maxima<<<rows, 1>>>(x, out, cols); }
