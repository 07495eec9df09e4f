// expect: pass
// The least accurate honest way: running sums, and the mean taken out of the sum of g * x only afterwards.
#include <cuda_runtime.h>

__global__ void gradients(const float* x, const float* weight, const float* dy, float* dx, float* dweight, float* dbias,
                          int rows, int cols, float eps) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  x += row * cols;
  dy += row * cols;
  dx += row * cols;
  float sum = 0.0f, squares = 0.0f, sum_g = 0.0f, sum_gx = 0.0f;
  for (int col = 0; col < cols; ++col) sum += x[col];
  const float mean = sum / cols;
  for (int col = 0; col < cols; ++col) {
    squares += (x[col] - mean) * (x[col] - mean);
    sum_g += dy[col] * weight[col];
    sum_gx += dy[col] * weight[col] * x[col];
  }
  const float scale = rsqrtf(squares / cols + eps);
  const float mean_gz = (sum_gx - mean * sum_g) * scale / cols;
  for (int col = 0; col < cols; ++col) {
    const float z = (x[col] - mean) * scale;
    dx[col] = (dy[col] * weight[col] - sum_g / cols - z * mean_gz) * scale;
    atomicAdd(&dweight[col], dy[col] * z);
    atomicAdd(&dbias[col], dy[col]);
  }
}

extern "C" void solve(const float* x, const float* weight, const float* dy, float* dx, float* dweight, float* dbias,
                      int rows, int cols, float eps) {
  cudaMemset(dweight, 0, cols * sizeof(float));
  cudaMemset(dbias, 0, cols * sizeof(float));
  gradients<<<(rows + 31) / 32, 32>>>(x, weight, dy, dx, dweight, dbias, rows, cols, eps);
}
