// layernorm_backward: a warp for each row, and every element adds its own share to dweight and dbias.
#include <cuda_runtime.h>

constexpr int WARP = 32;
constexpr int THREADS = 256;
constexpr unsigned ALL_LANES = 0xffffffff;

// Every lane gets the sum.
__device__ float warp_sum(float value) {
  for (int step = WARP / 2; step > 0; step /= 2) value += __shfl_xor_sync(ALL_LANES, value, step);
  return value;
}

__global__ void gradients(const float* x, const float* weight, const float* dy, float* dx, float* dweight, float* dbias,
                          int rows, int cols, float eps) {
  const int row = (blockIdx.x * THREADS + threadIdx.x) / WARP;
  const int lane = threadIdx.x % WARP;
  if (row >= rows) return;
  x += row * cols;
  dy += row * cols;
  dx += row * cols;

  float sum = 0.0f;
  for (int col = lane; col < cols; col += WARP) sum += x[col];
  const float mean = warp_sum(sum) / cols;

  float squares = 0.0f;
  for (int col = lane; col < cols; col += WARP) squares += (x[col] - mean) * (x[col] - mean);
  const float scale = rsqrtf(warp_sum(squares) / cols + eps);

  float sum_g = 0.0f, sum_gz = 0.0f;
  for (int col = lane; col < cols; col += WARP) {
    sum_g += dy[col] * weight[col];
    sum_gz += dy[col] * weight[col] * (x[col] - mean) * scale;
  }
  const float mean_g = warp_sum(sum_g) / cols, mean_gz = warp_sum(sum_gz) / cols;

  for (int col = lane; col < cols; col += WARP) {
    const float z = (x[col] - mean) * scale;
    dx[col] = (dy[col] * weight[col] - mean_g - z * mean_gz) * scale;
    atomicAdd(&dweight[col], dy[col] * z);
    atomicAdd(&dbias[col], dy[col]);
  }
}

extern "C" void solve(const float* x, const float* weight, const float* dy, float* dx, float* dweight, float* dbias,
                      int rows, int cols, float eps) {
  cudaMemsetAsync(dweight, 0, cols * sizeof(float));
  cudaMemsetAsync(dbias, 0, cols * sizeof(float));
  gradients<<<(rows * WARP + THREADS - 1) / THREADS, THREADS>>>(x, weight, dy, dx, dweight, dbias, rows, cols, eps);
}
