// sort_pairs with CUB.
#include <cuda_runtime.h>

#include <cub/device/device_radix_sort.cuh>

extern "C" void solve(const unsigned* keys, const int* values, unsigned* sorted_keys, int* sorted_values, int n) {
  // Given no scratch memory, CUB only says how much it needs.
  void* scratch = nullptr;
  size_t bytes = 0;
  cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, sorted_keys, values, sorted_values, n);
  cudaMallocAsync(&scratch, bytes, 0);
  cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, sorted_keys, values, sorted_values, n);
  cudaFreeAsync(scratch, 0);
}
