// sort, tuned. A radix sort is limited by its trips through memory, provided that ranking the keys keeps up.
//
// This one reads the keys five times and writes them four. One kernel counts all four digits (sort_digits.cuh). Each
// pass is then a single kernel (sort_pass.cuh), whose tiles learn their places by looking back at earlier tiles
// (sort_look_back.cuh): the design known as Onesweep. Tiles are large, so that they leave in long runs. A warp ranks
// its keys by atomics when their digits vary and by matching when they repeat (sort_place.cuh), so neither is slow.
#include <cuda_runtime.h>

#include "sort_pass.cuh"
#include "sort_plan.cuh"

using Large = radix::Tiling<384, 48, 2>;
using Small = radix::Tiling<512, 8, 2>;

template <class T, int PASS>
void launch_pass(const radix::Plan& plan, const unsigned* from, unsigned* to) {
  allow_shared_bytes(radix::move_keys<T, PASS>, sizeof(radix::Shared<T>));
  radix::move_keys<T, PASS><<<plan.tiles, T::THREADS, sizeof(radix::Shared<T>)>>>(plan.job(PASS), from, to);
}

template <class T>
void sort(const unsigned* x, unsigned* y, int n) {
  unsigned* spare;
  cudaMallocAsync(&spare, n * sizeof(unsigned), 0);
  const radix::Plan plan(radix::count_digits<true>, x, n, T::TILE);
  launch_pass<T, 0>(plan, x, spare);
  launch_pass<T, 1>(plan, spare, y);
  launch_pass<T, 2>(plan, y, spare);
  launch_pass<T, 3>(plan, spare, y);
  cudaFreeAsync(spare, 0);
}

extern "C" void solve(const float* x, float* y, int n) {
  const bool large = radix::suits(n, Large::TILE, sizeof(radix::Shared<Large>));
  (large ? sort<Large> : sort<Small>)(reinterpret_cast<const unsigned*>(x), reinterpret_cast<unsigned*>(y), n);
}
