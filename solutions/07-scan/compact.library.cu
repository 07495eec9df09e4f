// compact with CUB.
#include <cuda_runtime.h>

#include <cub/device/device_select.cuh>

struct IsAbove {
  float threshold;
  __host__ __device__ bool operator()(float value) const { return value > threshold; }
};

extern "C" void solve(const float* x, float* out, int* count, int n, float threshold) {
  // Given no scratch memory, CUB only says how much it needs.
  void* scratch = nullptr;
  size_t bytes = 0;
  cub::DeviceSelect::If(scratch, bytes, x, out, count, n, IsAbove{threshold});
  cudaMallocAsync(&scratch, bytes, 0);
  cub::DeviceSelect::If(scratch, bytes, x, out, count, n, IsAbove{threshold});
  cudaFreeAsync(scratch, 0);
}
