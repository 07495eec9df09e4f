// welford: a warp for each row. One pass finds both the mean and the variance, and a second writes the output.
#include <cuda_runtime.h>

constexpr int WARP = 32;
constexpr int THREADS = 256;
constexpr unsigned ALL_LANES = 0xffffffff;

// A summary of some values. `squares` is the sum of their squared distances from their own mean.
struct Moments {
  float count;
  float mean;
  float squares;
};

// Welford's update.
__device__ Moments add(Moments seen, float x) {
  const float count = seen.count + 1.0f;
  const float delta = x - seen.mean;
  const float mean = seen.mean + delta / count;
  return {count, mean, seen.squares + delta * (x - mean)};
}

// Chan's rule for the union of two sets, either or both of which may be empty.
__device__ Moments merge(Moments a, Moments b) {
  const float count = a.count + b.count;
  const float delta = b.mean - a.mean;
  const float share = b.count / fmaxf(count, 1.0f);
  return {count, a.mean + delta * share, a.squares + b.squares + delta * delta * a.count * share};
}

// Lane 0 gets the summary of the whole warp.
__device__ Moments warp_merge(Moments mine) {
  for (int step = WARP / 2; step > 0; step /= 2) {
    const Moments other = {__shfl_down_sync(ALL_LANES, mine.count, step), __shfl_down_sync(ALL_LANES, mine.mean, step),
                           __shfl_down_sync(ALL_LANES, mine.squares, step)};
    mine = merge(mine, other);
  }
  return mine;
}

__global__ void layer_norm(const float* x, const float* weight, const float* bias, float* y, int rows, int cols,
                           float eps) {
  const int row = (blockIdx.x * THREADS + threadIdx.x) / WARP;
  const int lane = threadIdx.x % WARP;
  if (row >= rows) return;
  x += row * cols;
  y += row * cols;

  Moments total = {};
  for (int col = lane; col < cols; col += WARP) total = add(total, x[col]);
  total = warp_merge(total);
  const float mean = __shfl_sync(ALL_LANES, total.mean, 0);
  const float scale = rsqrtf(__shfl_sync(ALL_LANES, total.squares, 0) / cols + eps);

  for (int col = lane; col < cols; col += WARP) y[col] = (x[col] - mean) * scale * weight[col] + bias[col];
}

extern "C" void solve(const float* x, const float* weight, const float* bias, float* y, int rows, int cols, float eps) {
  const int blocks = (rows * WARP + THREADS - 1) / THREADS;
  layer_norm<<<blocks, THREADS>>>(x, weight, bias, y, rows, cols, eps);
}
