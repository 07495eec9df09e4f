// histogram with CUB: 257 evenly spaced levels bound the 256 bins.
#include <cub/device/device_histogram.cuh>

constexpr int BINS = 256;

extern "C" void solve(const unsigned char* data, unsigned long long* bins, int n) {
  // Given no scratch memory, CUB only says how much it needs.
  void* scratch = nullptr;
  size_t bytes = 0;
  cub::DeviceHistogram::HistogramEven(scratch, bytes, data, bins, BINS + 1, 0, BINS, n);
  cudaMallocAsync(&scratch, bytes, 0);
  cub::DeviceHistogram::HistogramEven(scratch, bytes, data, bins, BINS + 1, 0, BINS, n);
  cudaFreeAsync(scratch, 0);
}
