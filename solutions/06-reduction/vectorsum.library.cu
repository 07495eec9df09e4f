// vectorsum with CUB.
#include <cuda_runtime.h>

#include <cub/device/device_reduce.cuh>

extern "C" void solve(const float* x, float* sum, int n) {
  // Given no scratch memory, CUB only says how much it needs.
  void* scratch = nullptr;
  size_t bytes = 0;
  cub::DeviceReduce::Sum(scratch, bytes, x, sum, n);
  cudaMallocAsync(&scratch, bytes, 0);
  cub::DeviceReduce::Sum(scratch, bytes, x, sum, n);
  cudaFreeAsync(scratch, 0);
}
