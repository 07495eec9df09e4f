// union_index: index[i] is how many earlier elements have the tag of element i, and counts[k] how many have tag k.
// The task and its hints: chapters/12-ragged/union_index.md
#include <cuda_runtime.h>

#include <cstdint>

__global__ void count_tags(const int8_t* tags, int* table, int n, int kinds) {
  // TODO: count how many tags of each kind this block's tile holds.
}

// Runs on the CPU. tags, index and counts point to the GPU's memory.
extern "C" void solve(const int8_t* tags, int64_t* index, int64_t* counts, int n, int kinds) {
  // TODO: count each tile's tags, scan the counts of each kind, then number the elements of each tile in order.
}
