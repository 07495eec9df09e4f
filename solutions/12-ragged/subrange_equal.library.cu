// subrange_equal with Thrust: sort the ranges by their contents, and equal ones become neighbours.
#include <thrust/count.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

#include <cstdint>

#include "../common/thrust_pooled.cuh"

// Orders ranges by their length, then by the first value in which they differ.
struct Before {
  const int* values;
  const int64_t* starts;
  const int64_t* stops;
  __host__ __device__ bool operator()(int a, int b) const {
    const int64_t length = stops[a] - starts[a];
    if (length != stops[b] - starts[b]) return length < stops[b] - starts[b];
    for (int64_t i = 0; i < length; ++i) {
      if (values[starts[a] + i] != values[starts[b] + i]) return values[starts[a] + i] < values[starts[b] + i];
    }
    return false;
  }
};

struct EqualsPrevious {
  Before before;
  const int* order;
  __host__ __device__ bool operator()(int i) const { return !before(order[i - 1], order[i]); }
};

extern "C" void solve(const int* values, const int64_t* starts, const int64_t* stops, bool* any_equal, int ranges) {
  const Before before{values, starts, stops};
  int* order;
  cudaMallocAsync(&order, ranges * sizeof(int), 0);
  thrust::sequence(pooled(), order, order + ranges);
  thrust::sort(pooled(), order, order + ranges, before);

  const auto place = thrust::make_counting_iterator(0);
  const bool found = thrust::count_if(pooled(), place + 1, place + ranges, EqualsPrevious{before, order}) > 0;
  cudaMemcpy(any_equal, &found, sizeof found, cudaMemcpyHostToDevice);
  cudaFreeAsync(order, 0);
}
