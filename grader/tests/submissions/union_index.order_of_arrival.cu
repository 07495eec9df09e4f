// expect: wrong-result
// An atomic counter numbers the elements in the order in which their threads arrive.
#include <cuda_runtime.h>

#include <cstdint>

__global__ void number(const int8_t* tags, int64_t* index, unsigned long long* counts, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) index[i] = atomicAdd(&counts[tags[i]], 1);
}

extern "C" void solve(const int8_t* tags, int64_t* index, int64_t* counts, int n, int kinds) {
  cudaMemset(counts, 0, kinds * sizeof(int64_t));
  number<<<(n + 255) / 256, 256>>>(tags, index, reinterpret_cast<unsigned long long*>(counts), n);
}
