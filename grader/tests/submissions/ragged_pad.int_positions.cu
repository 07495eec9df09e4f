// expect: wrong-result
// Positions pass through an int, which is too narrow for a slice that starts far into its array.
#include <cuda_runtime.h>

#include <cstdint>

__global__ void pad(const int64_t* offsets, int64_t* padded_offsets, int64_t* index, int lists, int target) {
  int slot = 0;
  padded_offsets[0] = 0;
  for (int list = 0; list < lists; ++list) {
    const int start = offsets[list], length = offsets[list + 1] - offsets[list];
    for (int k = 0; k < max(length, target); ++k) index[slot++] = k < length ? start + k : -1;
    padded_offsets[list + 1] = slot;
  }
}

extern "C" void solve(const int64_t* offsets, int64_t* padded_offsets, int64_t* index, int lists, int target) {
  pad<<<1, 1>>>(offsets, padded_offsets, index, lists, target);
}
