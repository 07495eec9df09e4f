// union_index, first attempt: one thread for each kind, which reads every tag and numbers its own.
#include <cuda_runtime.h>

#include <cstdint>

__global__ void number(const int8_t* tags, int64_t* index, int64_t* counts, int n) {
  const int kind = threadIdx.x;
  int64_t seen = 0;
  for (int i = 0; i < n; ++i) {
    if (tags[i] == kind) index[i] = seen++;
  }
  counts[kind] = seen;
}

extern "C" void solve(const int8_t* tags, int64_t* index, int64_t* counts, int n, int kinds) {
  number<<<1, kinds>>>(tags, index, counts, n);
}
