// expect: goals
// Ranges are linked into buckets by a polynomial hash, and a second launch compares each with the rest of its chain.
#include <cuda_runtime.h>

#include <cstdint>

__global__ void chain(const int* values, const int64_t* starts, const int64_t* stops, int ranges, int* heads,
                      int* next) {
  const int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= ranges) return;
  unsigned hash = 1;
  for (int64_t i = starts[r]; i < stops[r]; ++i) hash = hash * 1000003 + values[i];
  next[r] = atomicExch(&heads[hash % ranges], r);
}

__global__ void compare(const int* values, const int64_t* starts, const int64_t* stops, int ranges, const int* next,
                        bool* any_equal) {
  const int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= ranges) return;
  for (int other = next[r]; other >= 0; other = next[other]) {
    int64_t i = starts[r], j = starts[other];
    while (i < stops[r] && j < stops[other] && values[i] == values[j]) ++i, ++j;
    if (i == stops[r] && j == stops[other]) {
      *any_equal = true;
      return;
    }
  }
}

extern "C" void solve(const int* values, const int64_t* starts, const int64_t* stops, bool* any_equal, int ranges) {
  int* links;
  cudaMalloc(&links, 2 * ranges * sizeof(int));
  cudaMemset(links, 0xff, ranges * sizeof(int));
  cudaMemset(any_equal, 0, sizeof(bool));
  chain<<<(ranges + 255) / 256, 256>>>(values, starts, stops, ranges, links, links + ranges);
  compare<<<(ranges + 255) / 256, 256>>>(values, starts, stops, ranges, links + ranges, any_equal);
  cudaFree(links);
}
