// ragged_pad, first attempt: one thread works out the offsets, then one thread fills each list.
#include <cuda_runtime.h>

#include <cstdint>

constexpr int THREADS = 256;

__global__ void lay_out(const int64_t* offsets, int64_t* padded_offsets, int lists, int64_t target) {
  int64_t end = 0;
  padded_offsets[0] = 0;
  for (int list = 0; list < lists; ++list) {
    end += max(offsets[list + 1] - offsets[list], target);
    padded_offsets[list + 1] = end;
  }
}

__global__ void fill(const int64_t* offsets, const int64_t* padded_offsets, int64_t* index, int lists) {
  const int list = blockIdx.x * THREADS + threadIdx.x;
  if (list >= lists) return;
  const int64_t stop = offsets[list + 1];
  const int64_t end = padded_offsets[list + 1];
  int64_t position = offsets[list];
  for (int64_t slot = padded_offsets[list]; slot < end; ++slot) index[slot] = position < stop ? position++ : -1;
}

extern "C" void solve(const int64_t* offsets, int64_t* padded_offsets, int64_t* index, int lists, int target) {
  lay_out<<<1, 1>>>(offsets, padded_offsets, lists, target);
  fill<<<(lists + THREADS - 1) / THREADS, THREADS>>>(offsets, padded_offsets, index, lists);
}
