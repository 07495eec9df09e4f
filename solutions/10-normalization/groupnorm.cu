// groupnorm: a block for each group of each sample. One pass finds its moments, and a second writes the output.
#include <cuda_runtime.h>

constexpr int WARP = 32;
constexpr int THREADS = 256;
constexpr int WARPS = THREADS / WARP;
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

// Every thread gets the summary of the whole block.
__device__ Moments block_merge(Moments mine) {
  __shared__ Moments of_warp[WARPS];
  mine = warp_merge(mine);
  if (threadIdx.x % WARP == 0) of_warp[threadIdx.x / WARP] = mine;
  __syncthreads();  // No thread may read a warp's summary before that warp has written it.
  Moments total = of_warp[0];
  for (int warp = 1; warp < WARPS; ++warp) total = merge(total, of_warp[warp]);
  return total;
}

__global__ void group_norm(const float* x, const float* weight, const float* bias, float* y, int group_channels,
                           int spatial, int groups, float eps) {
  // A group's channels lie one after another, so the group is one run of memory.
  const int length = group_channels * spatial;
  x += blockIdx.x * length;
  y += blockIdx.x * length;
  const int first_channel = blockIdx.x % groups * group_channels;

  Moments total = {};
  for (int i = threadIdx.x; i < length; i += THREADS) total = add(total, x[i]);
  total = block_merge(total);
  const float scale = rsqrtf(total.squares / length + eps);

  for (int c = 0; c < group_channels; ++c) {
    const float gain = scale * weight[first_channel + c];
    const float shift = bias[first_channel + c];
    for (int i = c * spatial + threadIdx.x; i < (c + 1) * spatial; i += THREADS) {
      y[i] = (x[i] - total.mean) * gain + shift;
    }
  }
}

extern "C" void solve(const float* x, const float* weight, const float* bias, float* y, int batch, int channels,
                      int spatial, int groups, float eps) {
  group_norm<<<batch * groups, THREADS>>>(x, weight, bias, y, channels / groups, spatial, groups, eps);
}
