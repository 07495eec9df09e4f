// histogram with CUB, counting in 32 bits. Shared memory has no atomic add of 64 bits, so that is many times faster.
#include <cuda_runtime.h>

#include <cub/device/device_histogram.cuh>

constexpr int BINS = 256;

__global__ void widen(const unsigned* counts, unsigned long long* bins) { bins[threadIdx.x] = counts[threadIdx.x]; }

extern "C" void solve(const unsigned char* data, unsigned long long* bins, int n) {
  unsigned* counts;
  cudaMallocAsync(&counts, BINS * sizeof(unsigned), nullptr);

  // Given no scratch memory, CUB only says how much it needs.
  void* scratch = nullptr;
  size_t bytes = 0;
  cub::DeviceHistogram::HistogramEven(scratch, bytes, data, counts, BINS + 1, 0, BINS, n);
  cudaMallocAsync(&scratch, bytes, nullptr);
  cub::DeviceHistogram::HistogramEven(scratch, bytes, data, counts, BINS + 1, 0, BINS, n);
  widen<<<1, BINS>>>(counts, bins);
  cudaFreeAsync(scratch, nullptr);
  cudaFreeAsync(counts, nullptr);
}
