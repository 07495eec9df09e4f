// ragged_pad: index gets each list's positions, then -1 up to length target. padded_offsets delimits the results.
// The task and its hints: chapters/12-ragged/ragged_pad.md
#include <cuda_runtime.h>

#include <cstdint>

__global__ void fill(const int64_t* offsets, const int64_t* padded_offsets, int64_t* index, int lists) {
  // TODO: find the list that this thread's element of index belongs to, and write a position or -1.
}

// Runs on the CPU. The three arrays point to the GPU's memory.
extern "C" void solve(const int64_t* offsets, int64_t* padded_offsets, int64_t* index, int lists, int target) {
  // TODO: scan the padded lengths into padded_offsets, then launch fill.
}
