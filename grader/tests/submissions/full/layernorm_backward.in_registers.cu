// expect: pass
// A fixed grid takes one row after another. A thread keeps its columns of the row, and their sums, in registers.
#include <cuda_runtime.h>

#include <algorithm>

constexpr int THREADS = 256;
constexpr int BLOCKS = 264;

__device__ float block_sum(float value) {
  __shared__ float of_warp[THREADS / 32];
  for (int step = 16; step > 0; step /= 2) value += __shfl_xor_sync(0xffffffff, value, step);
  __syncthreads();  // An earlier call's sums may still be being read.
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = value;
  __syncthreads();  // Every thread reads every warp's sum.
  float total = 0.0f;
  for (int warp = 0; warp < blockDim.x / 32; ++warp) total += of_warp[warp];
  return total;
}

template <int ITEMS>
__global__ void __launch_bounds__(THREADS) gradients(const float* x, const float* weight, const float* dy, float* dx,
                                                     float* dweight, float* dbias, int rows, int cols, float eps) {
  float sum_dy[ITEMS] = {}, sum_dy_z[ITEMS] = {};
  const auto for_my_columns = [&](auto body) {
#pragma unroll
    for (int i = 0; i < ITEMS; ++i) {
      const int col = i * blockDim.x + threadIdx.x;
      if (col < cols) body(i, col);
    }
  };
  for (int row = blockIdx.x; row < rows; row += gridDim.x) {
    float xs[ITEMS], dys[ITEMS], sum = 0.0f, squares = 0.0f, sum_g = 0.0f, sum_gx = 0.0f;
    for_my_columns([&](int i, int col) {
      xs[i] = x[row * cols + col];
      dys[i] = dy[row * cols + col];
    });
    for_my_columns([&](int i, int) { sum += xs[i]; });
    const float mean = block_sum(sum) / cols;
    for_my_columns([&](int i, int col) {
      xs[i] -= mean;
      squares += xs[i] * xs[i];
      sum_g += dys[i] * weight[col];
      sum_gx += dys[i] * weight[col] * xs[i];
    });
    const float scale = rsqrtf(block_sum(squares) / cols + eps);
    const float mean_g = block_sum(sum_g) / cols, mean_gz = block_sum(sum_gx) * scale / cols;
    for_my_columns([&](int i, int col) {
      dx[row * cols + col] = (dys[i] * weight[col] - mean_g - xs[i] * scale * mean_gz) * scale;
      sum_dy[i] += dys[i];
      sum_dy_z[i] += dys[i] * xs[i] * scale;
    });
  }
  for_my_columns([&](int i, int col) {
    atomicAdd(&dweight[col], sum_dy_z[i]);
    atomicAdd(&dbias[col], sum_dy[i]);
  });
}

extern "C" void solve(const float* x, const float* weight, const float* dy, float* dx, float* dweight, float* dbias,
                      int rows, int cols, float eps) {
  cudaMemsetAsync(dweight, 0, cols * sizeof(float));
  cudaMemsetAsync(dbias, 0, cols * sizeof(float));
  const auto kernel = cols <= THREADS ? gradients<1> : cols <= 16 * THREADS ? gradients<16> : gradients<65>;
  kernel<<<std::min(BLOCKS, rows), std::min(THREADS, (cols + 31) / 32 * 32)>>>(x, weight, dy, dx, dweight, dbias, rows,
                                                                               cols, eps);
}
