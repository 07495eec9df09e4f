// logsumexp with Thrust: merging two summaries is associative, so a reduction by row does it all in one pass.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/reduce.h>

#include <cfloat>

#include "../common/thrust_pooled.cuh"

// Stands for the sum of exp(x) over some values, as sum * exp(top).
struct ExpSum {
  float top;
  float sum;
};

struct RowOf {
  int cols;
  __host__ __device__ int operator()(int i) const { return i / cols; }
};

struct Summarize {
  __host__ __device__ ExpSum operator()(float x) const {
    return x == -INFINITY ? ExpSum{-FLT_MAX, 0.0f} : ExpSum{x, 1.0f};
  }
};

struct Merge {
  __host__ __device__ ExpSum operator()(ExpSum a, ExpSum b) const {
    const float top = fmaxf(a.top, b.top);
    return {top, a.sum * expf(a.top - top) + b.sum * expf(b.top - top)};
  }
};

struct Logarithm {
  __host__ __device__ float operator()(ExpSum total) const { return total.top + logf(total.sum); }
};

extern "C" void solve(const float* x, float* out, int rows, int cols) {
  const auto keys = thrust::make_transform_iterator(thrust::counting_iterator<int>(0), RowOf{cols});
  thrust::reduce_by_key(pooled(), keys, keys + rows * cols, thrust::make_transform_iterator(x, Summarize{}),
                        thrust::make_discard_iterator(), thrust::make_transform_output_iterator(out, Logarithm{}),
                        cuda::std::equal_to<int>{}, Merge{});
}
