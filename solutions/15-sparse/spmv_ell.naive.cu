// spmv_ell, first attempt: a warp for each row, as suits a matrix whose rows are contiguous.
#include <cuda_runtime.h>

constexpr int WARP = 32;
constexpr int ROWS_OF_A_BLOCK = 8;

__global__ void multiply_by_warps(const int* col, const float* value, const float* x, float* y, int rows, int width) {
  const int r = blockIdx.x * blockDim.y + threadIdx.y;
  if (r >= rows) return;
  float sum = 0.0f;
  for (int t = threadIdx.x; t < width; t += WARP) {
    if (col[t * rows + r] >= 0) sum += value[t * rows + r] * x[col[t * rows + r]];
  }
  for (int distance = WARP / 2; distance > 0; distance /= 2) sum += __shfl_down_sync(0xffffffff, sum, distance);
  if (threadIdx.x == 0) y[r] = sum;
}

extern "C" void solve(const int* col, const float* value, const float* x, float* y, int rows, int cols, int width) {
  const int blocks = (rows + ROWS_OF_A_BLOCK - 1) / ROWS_OF_A_BLOCK;
  multiply_by_warps<<<blocks, dim3(WARP, ROWS_OF_A_BLOCK)>>>(col, value, x, y, rows, width);
}
