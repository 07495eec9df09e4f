// subrange_equal: *any_equal says whether two ranges, values[starts[r]] up to values[stops[r]], hold the same sequence.
// The task and its hints: chapters/12-ragged/subrange_equal.md
#include <cuda_runtime.h>

#include <cstdint>

__global__ void insert(const int* values, const int64_t* starts, const int64_t* stops, int ranges) {
  // TODO: hash this thread's range, and compare it with those that hash to the same place. Add the parameters you need.
}

// Runs on the CPU. All four pointers point to the GPU's memory.
extern "C" void solve(const int* values, const int64_t* starts, const int64_t* stops, bool* any_equal, int ranges) {
  // TODO: *any_equal holds garbage, so write it in either case. Set up a hash table and launch insert.
}
