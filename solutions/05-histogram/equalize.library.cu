// equalize with CUB and Thrust: a histogram, a scan, a map over the levels and a map over the pixels.
#include <cuda_runtime.h>
#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/gather.h>
#include <thrust/tabulate.h>

#include <algorithm>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_scan.cuh>

constexpr int LEVELS = 256;

struct Stages {
  int counts[LEVELS];
  int at_most[LEVELS];
  unsigned char table[LEVELS];
};

struct NewLevel {
  const int* at_most;
  int n;
  __device__ unsigned char operator()(int level) const {
    const long long darkest = *thrust::upper_bound(thrust::seq, at_most, at_most + LEVELS, 0);
    return darkest == n ? level : (LEVELS - 1) * (at_most[level] - darkest) / (n - darkest);
  }
};

extern "C" void solve(const unsigned char* in, unsigned char* out, int n) {
  Stages* stages;
  cudaMallocAsync(&stages, sizeof(Stages), nullptr);
  int *counts = stages->counts, *at_most = stages->at_most;
  unsigned char* table = stages->table;

  // Given no scratch memory, CUB only says how much it needs.
  void* scratch = nullptr;
  size_t histogram_bytes = 0, scan_bytes = 0;
  cub::DeviceHistogram::HistogramEven(scratch, histogram_bytes, in, counts, LEVELS + 1, 0, LEVELS, n);
  cub::DeviceScan::InclusiveSum(scratch, scan_bytes, counts, at_most, LEVELS);
  cudaMallocAsync(&scratch, std::max(histogram_bytes, scan_bytes), nullptr);

  cub::DeviceHistogram::HistogramEven(scratch, histogram_bytes, in, counts, LEVELS + 1, 0, LEVELS, n);
  cub::DeviceScan::InclusiveSum(scratch, scan_bytes, counts, at_most, LEVELS);
  thrust::tabulate(thrust::cuda::par_nosync, table, table + LEVELS, NewLevel{at_most, n});
  thrust::gather(thrust::cuda::par_nosync, in, in + n, table, out);
  cudaFreeAsync(scratch, nullptr);
  cudaFreeAsync(stages, nullptr);
}
