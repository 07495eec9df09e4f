/// @file
/// The running summary of online softmax, as a reduction for team.cuh.
#pragma once

#include <cfloat>

#include "exp_log.cuh"
#include "pack.cuh"

struct ExpSum {
  /// Stands for the sum of exp(x) over some values, as sum * exp(top).
  struct alignas(8) Value {
    float top;
    float sum;
  };

  // Starting from -infinity would compute -inf - -inf, which is NaN, if the first value were -infinity too.
  static __device__ Value identity() { return {-FLT_MAX, 0.0f}; }

  static __device__ Value merge(Value a, Value b) {
    const float top = fmaxf(a.top, b.top);
    return {top, a.sum * quick_exp(a.top - top) + b.sum * quick_exp(b.top - top)};
  }

  /// Takes in N values, and rescales the sum once for them all.
  template <int N>
  static __device__ Value add(Value seen, Pack<float, N> pack, int /*col*/ = 0) {
    float top = seen.top;
    for (float x : pack.items) top = fmaxf(top, x);
    float sum = seen.sum * quick_exp(seen.top - top);
    for (float x : pack.items) sum += quick_exp(x - top);
    return {top, sum};
  }
};
