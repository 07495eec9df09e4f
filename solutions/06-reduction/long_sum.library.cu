// long_sum with CUB, for which each row is a segment.
#include <cuda_bf16.h>
#include <cuda_runtime.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_segmented_reduce.cuh>

struct RowStart {
  int cols;
  __host__ __device__ int operator()(int row) const { return row * cols; }
};

struct Widen {
  __host__ __device__ float operator()(__nv_bfloat16 value) const { return __bfloat162float(value); }
};

extern "C" void solve(const __nv_bfloat16* x, float* out, int rows, int cols) {
  const auto starts = thrust::make_transform_iterator(thrust::make_counting_iterator(0), RowStart{cols});
  const auto wide = thrust::make_transform_iterator(x, Widen{});

  // Given no scratch memory, CUB only says how much it needs.
  void* scratch = nullptr;
  size_t bytes = 0;
  cub::DeviceSegmentedReduce::Sum(scratch, bytes, wide, out, rows, starts, starts + 1);
  cudaMallocAsync(&scratch, bytes, 0);
  cub::DeviceSegmentedReduce::Sum(scratch, bytes, wide, out, rows, starts, starts + 1);
  cudaFreeAsync(scratch, 0);
}
