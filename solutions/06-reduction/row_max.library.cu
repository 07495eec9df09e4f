// row_max with CUB, for which each row is a segment.
#include <cuda_runtime.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cmath>
#include <cub/device/device_segmented_reduce.cuh>

struct RowStart {
  int cols;
  __host__ __device__ int operator()(int row) const { return row * cols; }
};

// CUB's own Max starts from the lowest finite float, which is wrong for a row of -inf.
struct Larger {
  __host__ __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};

extern "C" void solve(const float* x, float* out, int rows, int cols) {
  const auto starts = thrust::make_transform_iterator(thrust::make_counting_iterator(0), RowStart{cols});

  // Given no scratch memory, CUB only says how much it needs.
  void* scratch = nullptr;
  size_t bytes = 0;
  cub::DeviceSegmentedReduce::Reduce(scratch, bytes, x, out, rows, starts, starts + 1, Larger{}, -INFINITY);
  cudaMallocAsync(&scratch, bytes, 0);
  cub::DeviceSegmentedReduce::Reduce(scratch, bytes, x, out, rows, starts, starts + 1, Larger{}, -INFINITY);
  cudaFreeAsync(scratch, 0);
}
