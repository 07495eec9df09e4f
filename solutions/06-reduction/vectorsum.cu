// vectorsum: each thread adds many elements, shuffles add up the threads, and one atomic per block adds up the blocks.
#include <cuda_runtime.h>

constexpr int WARP = 32;
constexpr int THREADS = 256;
constexpr int WARPS = THREADS / WARP;
constexpr int PER_THREAD = 32;
constexpr unsigned ALL_LANES = 0xffffffff;

// Lane 0 gets the sum of the warp's values.
__device__ float warp_sum(float value) {
  for (int distance = WARP / 2; distance > 0; distance /= 2) value += __shfl_down_sync(ALL_LANES, value, distance);
  return value;
}

// Thread 0 gets the sum of the block's values.
__device__ float block_sum(float value) {
  __shared__ float warp_sums[WARPS];
  const int lane = threadIdx.x % WARP;
  const int warp = threadIdx.x / WARP;

  value = warp_sum(value);
  if (lane == 0) warp_sums[warp] = value;
  __syncthreads();  // Warp 0 must not read a sum before the warp that owns it has written it.
  if (warp == 0) value = warp_sum(lane < WARPS ? warp_sums[lane] : 0.0f);
  return value;
}

__global__ void add_up(const float* x, float* sum, int n) {
  float mine = 0.0f;
  for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) mine += x[i];

  const float total = block_sum(mine);
  if (threadIdx.x == 0) atomicAdd(sum, total);
}

extern "C" void solve(const float* x, float* sum, int n) {
  constexpr int PER_BLOCK = THREADS * PER_THREAD;
  // No block can clear the sum, because another may already have added to it.
  cudaMemsetAsync(sum, 0, sizeof(float));
  add_up<<<(n + PER_BLOCK - 1) / PER_BLOCK, THREADS>>>(x, sum, n);
}
