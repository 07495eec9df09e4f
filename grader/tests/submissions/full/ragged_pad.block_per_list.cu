// expect: pass
// misses: balanced
// The largest block there is fills each list.
#include <cstdint>

__global__ void lay_out(const int64_t* offsets, int64_t* padded_offsets, int lists, int64_t target) {
  padded_offsets[0] = 0;
  for (int i = 0; i < lists; ++i) padded_offsets[i + 1] = padded_offsets[i] + max(offsets[i + 1] - offsets[i], target);
}

__global__ void fill(const int64_t* offsets, const int64_t* padded_offsets, int64_t* index) {
  const int64_t start = offsets[blockIdx.x], length = offsets[blockIdx.x + 1] - start;
  const int64_t first = padded_offsets[blockIdx.x], slots = padded_offsets[blockIdx.x + 1] - first;
  for (int64_t i = threadIdx.x; i < slots; i += blockDim.x) index[first + i] = i < length ? start + i : -1;
}

extern "C" void solve(const int64_t* offsets, int64_t* padded_offsets, int64_t* index, int lists, int target) {
  lay_out<<<1, 1>>>(offsets, padded_offsets, lists, target);
  fill<<<lists, 1024>>>(offsets, padded_offsets, index);
}
