/// @file
/// Finishes a sum over many blocks in the launch that started it, with no output to clear first and no atomics. The
/// additions come in a fixed order, so the same input always gives the same bits.
///
/// The mailboxes are scratch memory that starts empty and that each launch leaves empty. Launches that use them must
/// not overlap, and on one stream they do not.
#pragma once

#include "status_word.cuh"
#include "team.cuh"

constexpr int MAILBOXES = 16384;  // the most blocks in a grid

static __device__ Status mailboxes[MAILBOXES];

/// As many blocks as `wanted`, within a limit for each multiprocessor.
inline int blocks_for_sum(int wanted, int per_multiprocessor) {
  return std::min({wanted, per_multiprocessor * gpu_attribute(cudaDevAttrMultiProcessorCount), MAILBOXES});
}

/// Writes `scale` times the sum of `value` over all the threads of the grid.
__device__ inline void grid_sum(float value, float* out, float scale = 1.0f) {
  const int last = gridDim.x - 1;
  if (blockIdx.x != last) {
    value = team_reduce<Sum>(value);
    if (threadIdx.x == 0) post(&mailboxes[blockIdx.x], DELIVERED, value);
    return;
  }

  // Only the last block waits, so the others always have room to run and finish.
  for (int block = threadIdx.x; block < last; block += blockDim.x) {
    value += value_of<float>(await(&mailboxes[block]));
    post(&mailboxes[block], EMPTY, 0);
  }
  value = team_reduce<Sum>(value);
  if (threadIdx.x == 0) *out = value * scale;
}
