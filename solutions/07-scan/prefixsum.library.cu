// prefixsum with CUB.
#include <cuda_runtime.h>

#include <cub/device/device_scan.cuh>

extern "C" void solve(const float* x, float* y, int n) {
  // Given no scratch memory, CUB only says how much it needs.
  void* scratch = nullptr;
  size_t bytes = 0;
  cub::DeviceScan::InclusiveSum(scratch, bytes, x, y, n);
  cudaMallocAsync(&scratch, bytes, 0);
  cub::DeviceScan::InclusiveSum(scratch, bytes, x, y, n);
  cudaFreeAsync(scratch, 0);
}
