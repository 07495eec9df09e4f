// vectoradd is limited by memory bandwidth. A thread that loads two bytes at a time cannot keep enough of them in
// flight to reach it, so here each thread loads, adds and stores eight halves at once.
#include <cuda_fp16.h>

#include "../common/pack.cuh"

constexpr int THREADS = 1024;
constexpr int WIDTH = FULL_PACK<half>;

__global__ void add(const half* a, const half* b, half* c, int n) {
  const int first = (blockIdx.x * THREADS + threadIdx.x) * WIDTH;
  if (first + WIDTH <= n) {
    auto sums = load_pack<WIDTH>(&a[first]);
    const auto addends = load_pack<WIDTH>(&b[first]);
    for (int i = 0; i < WIDTH; ++i) sums[i] += addends[i];
    store_pack(&c[first], sums);
  } else {
    for (int i = first; i < n; ++i) c[i] = a[i] + b[i];
  }
}

extern "C" void solve(const half* a, const half* b, half* c, int n) {
  add<<<pieces(n, THREADS * WIDTH), THREADS>>>(a, b, c, n);
}
