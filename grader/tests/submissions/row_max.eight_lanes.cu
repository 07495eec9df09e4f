// expect: goals
// Eight lanes share a row, and start from its first element in place of an identity.
#include <cuda_runtime.h>

__global__ void find_maxima(const float* x, float* out, int rows, int cols) {
  const int row = min(blockIdx.x * blockDim.y + threadIdx.y, rows - 1);
  float best = x[row * cols];
  for (int col = threadIdx.x; col < cols; col += 8) best = fmaxf(best, x[row * cols + col]);
  for (int mask = 1; mask < 8; mask *= 2) best = fmaxf(best, __shfl_xor_sync(0xffffffff, best, mask));
  if (threadIdx.x == 0 && blockIdx.x * blockDim.y + threadIdx.y < rows) out[row] = best;
}

extern "C" void solve(const float* x, float* out, int rows, int cols) {
  find_maxima<<<(rows + 15) / 16, dim3(8, 16)>>>(x, out, rows, cols);
}
