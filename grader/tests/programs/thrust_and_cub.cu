// expect: pass
// Thrust and CUB against the standard library, at sizes of one tile and of many.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/merge.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include <algorithm>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/device/device_histogram.cuh>
#include <numeric>
#include <random>
#include <vector>

#include "require.h"

using Host = std::vector<int>;
using Device = thrust::device_vector<int>;

struct IsOdd {
  __host__ __device__ bool operator()(int x) const { return x % 2 != 0; }
};
struct ByLastDigit {
  __host__ __device__ bool operator()(int a, int b) const { return a % 10 < b % 10; }
};
struct Affine {
  __host__ __device__ int operator()(int x) const { return 3 * x + 1; }
};

Host on_host(const Device& values) {
  Host copy(values.size());
  thrust::copy(values.begin(), values.end(), copy.begin());
  return copy;
}

void count_with_cub(const Device& values, const Host& expected_values) {
  constexpr int BINS = 100;
  Device counts(BINS);
  std::size_t bytes = 0;
  const auto count = [&](void* scratch) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, values.data().get(), counts.data().get(), BINS + 1, 0,
                                               10 * BINS, static_cast<int>(values.size()));
  };
  SUCCEEDS(count(nullptr));
  thrust::device_vector<char> scratch(bytes);
  SUCCEEDS(count(scratch.data().get()));
  Host expected(BINS);
  for (const int value : expected_values) ++expected[value / 10];
  REQUIRE(on_host(counts) == expected);
}

void use_thrust(const Host& input) {
  Device in = input;
  Device out(input.size());
  Host expected(input.size());
  count_with_cub(in, input);

  thrust::transform(in.begin(), in.end(), out.begin(), Affine());
  std::transform(input.begin(), input.end(), expected.begin(), Affine());
  REQUIRE(on_host(out) == expected);
  REQUIRE(thrust::reduce(in.begin(), in.end()) == std::accumulate(input.begin(), input.end(), 0));
  thrust::inclusive_scan(in.begin(), in.end(), out.begin());
  std::partial_sum(input.begin(), input.end(), expected.begin());
  REQUIRE(on_host(out) == expected);

  out.erase(thrust::copy_if(in.begin(), in.end(), out.begin(), IsOdd()), out.end());
  expected.erase(std::copy_if(input.begin(), input.end(), expected.begin(), IsOdd()), expected.end());
  REQUIRE(on_host(out) == expected);
  thrust::stable_sort(out.begin(), out.end(), ByLastDigit());
  std::stable_sort(expected.begin(), expected.end(), ByLastDigit());
  REQUIRE(on_host(out) == expected);

  thrust::sort(in.begin(), in.end());
  thrust::sort(out.begin(), out.end());
  Device merged(in.size() + out.size());
  thrust::merge(in.begin(), in.end(), out.begin(), out.end(), merged.begin());
  expected.insert(expected.end(), input.begin(), input.end());
  std::sort(expected.begin(), expected.end());
  REQUIRE(on_host(merged) == expected);
}

__global__ void use_block_algorithms(int valid) {
  using Reduce = cub::BlockReduce<float, 96>;
  using Scan = cub::BlockScan<int, 96>;
  using Sort = cub::BlockRadixSort<int, 96, 2>;
  __shared__ union {
    Reduce::TempStorage reduce;
    Scan::TempStorage scan;
    Sort::TempStorage sort;
  } storage;
  const int t = threadIdx.x;
  const float sum = Reduce(storage.reduce).Sum(0.5F, valid);
  assert(t != 0 || sum == 0.5F * valid);
  __syncthreads();
  int before = 0;
  Scan(storage.scan).ExclusiveSum(t, before);
  assert(before == t * (t - 1) / 2);
  __syncthreads();
  int keys[] = {2 * t * 5 % 192 - 50, (2 * t + 1) * 5 % 192 - 50};
  Sort(storage.sort).Sort(keys);
  assert(keys[0] == 2 * t - 50 && keys[1] == 2 * t - 49);
}

int main() {
  std::mt19937 random(7);
  for (const int size : {1, 1001, 50'021}) {
    Host input(size);
    for (int& value : input) value = random() % 1000;
    use_thrust(input);
  }
  use_block_algorithms<<<1, 96>>>(70);
  FINISH();
}
