// merge with CUB. Unlike Thrust's, it does not make the host wait.
#include <cuda_runtime.h>

#if __has_include(<cub/device/device_merge.cuh>)
#include <cub/device/device_merge.cuh>

extern "C" void solve(const float* a, const float* b, float* out, int m, int n) {
  // Given no scratch memory, CUB only says how much it needs.
  void* scratch = nullptr;
  size_t bytes = 0;
  cub::DeviceMerge::MergeKeys(scratch, bytes, a, m, b, n, out);
  cudaMallocAsync(&scratch, bytes, nullptr);
  cub::DeviceMerge::MergeKeys(scratch, bytes, a, m, b, n, out);
  cudaFreeAsync(scratch, nullptr);
}
#else
// The CUB of older toolkits has no merge.
#include <thrust/merge.h>

#include "../common/thrust_pooled.cuh"

extern "C" void solve(const float* a, const float* b, float* out, int m, int n) {
  thrust::merge(pooled(), a, a + m, b, b + n, out);
}
#endif
