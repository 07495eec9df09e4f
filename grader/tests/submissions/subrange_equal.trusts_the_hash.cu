// expect: wrong-result
// Equal 64-bit polynomial hashes are taken for equal ranges.
#include <cuda_runtime.h>

#include <cstdint>

__global__ void search(const int* values, const int64_t* starts, const int64_t* stops, bool* any_equal, int ranges,
                       uint64_t* hashes) {
  *any_equal = false;
  for (int r = 0; r < ranges; ++r) {
    hashes[r] = 1;
    for (int64_t i = starts[r]; i < stops[r]; ++i) hashes[r] = hashes[r] * 0x9e3779b97f4a7c15 + values[i];
    for (int other = 0; other < r; ++other) *any_equal |= hashes[other] == hashes[r];
  }
}

extern "C" void solve(const int* values, const int64_t* starts, const int64_t* stops, bool* any_equal, int ranges) {
  uint64_t* hashes;
  cudaMalloc(&hashes, ranges * sizeof(uint64_t));
  search<<<1, 1>>>(values, starts, stops, any_equal, ranges, hashes);
  cudaFree(hashes);
}
