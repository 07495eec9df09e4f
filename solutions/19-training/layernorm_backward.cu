// layernorm_backward: a block takes a strip of rows. Its warps sum along the rows, and then its threads go down the
// columns, writing dx and summing the strip's share of dweight and dbias.
#include <cuda_runtime.h>

constexpr int WARP = 32;
constexpr int THREADS = 256;
constexpr int WARPS = THREADS / WARP;
constexpr int STRIP = 32;  // Rows for each block. More would mean fewer atomics, but also fewer blocks.
constexpr unsigned ALL_LANES = 0xffffffff;

// All that an element needs to know of its row. With z = (x - mean) * scale and g = dy * weight:
struct Row {
  float mean;
  float scale;
  float mean_g;
  float mean_gz;
};

// Every lane gets the sum.
__device__ float warp_sum(float value) {
  for (int step = WARP / 2; step > 0; step /= 2) value += __shfl_xor_sync(ALL_LANES, value, step);
  return value;
}

// A whole warp calls this for one row.
__device__ Row summarize(const float* x, const float* weight, const float* dy, int cols, float eps) {
  const int lane = threadIdx.x % WARP;
  float sum = 0.0f;
  for (int col = lane; col < cols; col += WARP) sum += x[col];
  const float mean = warp_sum(sum) / cols;

  // The scale is the same for the whole row, so the sum of g * z need not wait for it.
  float squares = 0.0f, sum_g = 0.0f, sum_g_centred = 0.0f;
  for (int col = lane; col < cols; col += WARP) {
    const float centred = x[col] - mean;
    const float g = dy[col] * weight[col];
    squares += centred * centred;
    sum_g += g;
    sum_g_centred += g * centred;
  }
  const float scale = rsqrtf(warp_sum(squares) / cols + eps);
  return {mean, scale, warp_sum(sum_g) / cols, warp_sum(sum_g_centred) * scale / cols};
}

// __restrict__ lets the compiler load the next rows before it has stored this one's dx.
__global__ void gradients(const float* __restrict__ x, const float* weight, const float* __restrict__ dy,
                          float* __restrict__ dx, float* dweight, float* dbias, int rows, int cols, float eps) {
  __shared__ Row summaries[STRIP];
  const int first = blockIdx.x * STRIP;
  const int count = min(STRIP, rows - first);

  for (int r = threadIdx.x / WARP; r < count; r += WARPS) {
    const int start = (first + r) * cols;
    const Row row = summarize(x + start, weight, dy + start, cols, eps);
    if (threadIdx.x % WARP == 0) summaries[r] = row;
  }
  __syncthreads();  // A column crosses rows that other warps have summarised.

  for (int col = threadIdx.x; col < cols; col += THREADS) {
    const float w = weight[col];
    float sum_dy = 0.0f, sum_dy_z = 0.0f;
    for (int r = 0; r < count; ++r) {
      const Row row = summaries[r];
      const int i = (first + r) * cols + col;
      const float z = (x[i] - row.mean) * row.scale;
      dx[i] = (dy[i] * w - row.mean_g - z * row.mean_gz) * row.scale;
      sum_dy += dy[i];
      sum_dy_z += dy[i] * z;
    }
    atomicAdd(&dweight[col], sum_dy_z);
    atomicAdd(&dbias[col], sum_dy);
  }
}

extern "C" void solve(const float* x, const float* weight, const float* dy, float* dx, float* dweight, float* dbias,
                      int rows, int cols, float eps) {
  cudaMemsetAsync(dweight, 0, cols * sizeof(float));
  cudaMemsetAsync(dbias, 0, cols * sizeof(float));
  gradients<<<(rows + STRIP - 1) / STRIP, THREADS>>>(x, weight, dy, dx, dweight, dbias, rows, cols, eps);
}
