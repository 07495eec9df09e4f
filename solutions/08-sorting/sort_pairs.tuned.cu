// sort_pairs, tuned: the passes of sort.tuned.cu, with a value beside each key.
//
// That sort ranks keys by atomics, which are fast but promise no order, and then checks the order. Equal keys look
// alike, so keys alone cannot show that pairs kept theirs. Here each pair is placed with a note of where it came from
// (sort_pairs_pass.cuh).
#include <cuda_runtime.h>

#include "sort_pairs_pass.cuh"
#include "sort_plan.cuh"

using Large = radix::Tiling<384, 24, 2>;
using Small = radix::Tiling<512, 8, 2>;

template <class T, int PASS, class From, class To>
void launch_pass(const radix::Plan& plan, From from, To to) {
  constexpr int BYTES = sizeof(radix::SharedPairs<T>);
  allow_shared_bytes(radix::move_pairs<T, PASS, From, To>, BYTES);
  radix::move_pairs<T, PASS><<<plan.tiles, T::THREADS, BYTES>>>(plan.job(PASS), from, to);
}

template <class T>
void sort_pairs(radix::Apart<const unsigned> in, radix::Apart<unsigned> out, int n) {
  radix::Together odd, even;
  cudaMallocAsync(&odd.pairs, n * sizeof(uint2), 0);
  cudaMallocAsync(&even.pairs, n * sizeof(uint2), 0);
  const radix::Plan plan(radix::count_digits<false>, in.keys, n, T::TILE);
  launch_pass<T, 0>(plan, in, odd);
  launch_pass<T, 1>(plan, odd, even);
  launch_pass<T, 2>(plan, even, odd);
  launch_pass<T, 3>(plan, odd, out);
  cudaFreeAsync(odd.pairs, 0);
  cudaFreeAsync(even.pairs, 0);
}

extern "C" void solve(const unsigned* keys, const int* values, unsigned* sorted_keys, int* sorted_values, int n) {
  const auto sort =
      radix::suits(n, Large::TILE, sizeof(radix::SharedPairs<Large>)) ? sort_pairs<Large> : sort_pairs<Small>;
  sort({keys, reinterpret_cast<const unsigned*>(values)}, {sorted_keys, reinterpret_cast<unsigned*>(sorted_values)}, n);
}
