// sort with CUB.
#include <cuda_runtime.h>

#include <cub/device/device_radix_sort.cuh>

extern "C" void solve(const float* x, float* y, int n) {
  // Given no scratch memory, CUB only says how much it needs.
  void* scratch = nullptr;
  size_t bytes = 0;
  cub::DeviceRadixSort::SortKeys(scratch, bytes, x, y, n);
  cudaMallocAsync(&scratch, bytes, 0);
  cub::DeviceRadixSort::SortKeys(scratch, bytes, x, y, n);
  cudaFreeAsync(scratch, 0);
}
