/// @file
/// The loop of both losses: a grid walks through two arrays of bf16 side by side.
#pragma once

#include <cuda_bf16.h>

#include "pack.cuh"

using Bf16 = __nv_bfloat16;

/// Shares the `n` elements among the grid's threads. Calls `use(of_a, of_b, i)` with the packs that start at element i.
/// They have N elements, but for the last few, which come singly.
template <int N, class Use>
__device__ void for_each_pair(const Bf16* a, const Bf16* b, int n, Use use) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x, whole = n - n % N;
#pragma unroll 1
  for (int i = thread * N; i < whole; i += gridDim.x * blockDim.x * N) use(load_pack<N>(&a[i]), load_pack<N>(&b[i]), i);
  if (const int i = whole + thread; i < n) use(load_pack<1>(&a[i]), load_pack<1>(&b[i]), i);
}

/// Stores N floats, in as many packs as that takes.
template <int N>
__device__ void store_floats(float* to, const float (&values)[N]) {
  constexpr int WIDTH = N < FULL_PACK<float> ? N : FULL_PACK<float>;
#pragma unroll
  for (int first = 0; first < N; first += WIDTH) {
    Pack<float, WIDTH> pack;
    for (int i = 0; i < WIDTH; ++i) pack[i] = values[first + i];
    store_pack(&to[first], pack);
  }
}
