// row_sum with CUB, for which each row is a segment.
#include <cuda_runtime.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_segmented_reduce.cuh>

struct RowStart {
  int cols;
  __host__ __device__ int operator()(int row) const { return row * cols; }
};

extern "C" void solve(const float* x, float* out, int rows, int cols) {
  const auto starts = thrust::make_transform_iterator(thrust::make_counting_iterator(0), RowStart{cols});

  // Given no scratch memory, CUB only says how much it needs.
  void* scratch = nullptr;
  size_t bytes = 0;
  cub::DeviceSegmentedReduce::Sum(scratch, bytes, x, out, rows, starts, starts + 1);
  cudaMallocAsync(&scratch, bytes, 0);
  cub::DeviceSegmentedReduce::Sum(scratch, bytes, x, out, rows, starts, starts + 1);
  cudaFreeAsync(scratch, 0);
}
