/// @file
/// Sums along both axes of a block. A team is the threads that share threadIdx.y: a power of two lanes within one warp,
/// or whole warps. Unlike in team.cuh, a block may hold several teams of either kind.
#pragma once

#include "../common/team.cuh"

/// Gives every thread its team's sums of the first USED values. The whole block must call it. Each kind of call has
/// shared memory of its own, and calls of two kinds must take turns: the barrier of one guards the memory of the other.
template <int USED, int N>
__device__ Pack<float, N> sum_along_row(Pack<float, N> values) {
  __shared__ Pack<float, N> of_warp[MAX_THREADS / WARP];
  for (int i = 0; i < USED; ++i) values[i] = warp_reduce<Sum>(values[i], blockDim.x);
  if (blockDim.x <= WARP) return values;

  const int warps = blockDim.x / WARP, lane = threadIdx.x % WARP;
  Pack<float, N>* const of_team = &of_warp[threadIdx.y * warps];
  if (lane == 0) of_team[threadIdx.x / WARP] = values;
  __syncthreads();  // No thread may read a warp's sums before that warp has written them.

  // Each group of lanes adds up all the warps' sums, so a small team takes few shuffles.
  const int group = 1 << (32 - __clz(warps - 1)), warp = lane & (group - 1);
  values = warp < warps ? of_team[warp] : Pack<float, N>{};
  for (int i = 0; i < USED; ++i) values[i] = warp_reduce<Sum>(values[i], group);
  return values;
}

/// Every team holds one pack in each thread, side by side from column `first`. Adds them all to `out`, with one atomic
/// for each column. The whole block must call it.
template <int N>
__device__ void add_down_columns(Pack<float, N> pack, float* out, int first, int cols) {
  __shared__ Pack<float, N> packs[MAX_THREADS];
  const int thread = threadIdx.y * blockDim.x + threadIdx.x,
            width = min(static_cast<int>(blockDim.x) * N, cols - first);
  packs[thread] = pack;
  __syncthreads();  // A column crosses the packs of all teams.
#pragma unroll 1
  for (int col = thread; col < width; col += blockDim.x * blockDim.y) {
    float sum = 0.0f;
    for (int team = 0; team < blockDim.y; ++team) sum += packs[team * blockDim.x + col / N][col % N];
    atomicAdd(&out[first + col], sum);
  }
  __syncthreads();  // The next call must not overwrite a pack that is still to be read.
}
