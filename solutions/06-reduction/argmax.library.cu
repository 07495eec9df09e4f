// argmax with CUB, for which each row is a segment.
#include <cuda_runtime.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_segmented_reduce.cuh>

struct RowStart {
  int cols;
  __host__ __device__ int operator()(int row) const { return row * cols; }
};

// A value together with its column.
using Maximum = cub::KeyValuePair<int, float>;

struct WithColumn {
  const float* x;
  int cols;
  __host__ __device__ Maximum operator()(int i) const { return {i % cols, x[i]}; }
};

__global__ void keep_columns(const Maximum* maxima, int* index, int rows) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows) index[row] = maxima[row].key;
}

extern "C" void solve(const float* x, int* index, int rows, int cols) {
  const auto starts = thrust::make_transform_iterator(thrust::make_counting_iterator(0), RowStart{cols});
  const auto pairs = thrust::make_transform_iterator(thrust::make_counting_iterator(0), WithColumn{x, cols});
  // CUB's own ArgMax starts from the lowest finite float, and so gives a wrong column for a row of -inf.
  const Maximum nothing(cols, -INFINITY);
  Maximum* maxima;
  cudaMallocAsync(&maxima, rows * sizeof(Maximum), 0);

  // Given no scratch memory, CUB only says how much it needs.
  void* scratch = nullptr;
  size_t bytes = 0;
  cub::DeviceSegmentedReduce::Reduce(scratch, bytes, pairs, maxima, rows, starts, starts + 1, cub::ArgMax(), nothing);
  cudaMallocAsync(&scratch, bytes, 0);
  cub::DeviceSegmentedReduce::Reduce(scratch, bytes, pairs, maxima, rows, starts, starts + 1, cub::ArgMax(), nothing);
  keep_columns<<<(rows + 255) / 256, 256>>>(maxima, index, rows);
  cudaFreeAsync(scratch, 0);
  cudaFreeAsync(maxima, 0);
}
