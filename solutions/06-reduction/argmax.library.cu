// argmax with CUB, for which each row is a segment.
#include <cuda_runtime.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_segmented_reduce.cuh>

struct RowStart {
  int cols;
  __host__ __device__ int operator()(int row) const { return row * cols; }
};

// CUB reports the maximum together with its column.
using Maximum = cub::KeyValuePair<int, float>;

__global__ void keep_columns(const float* x, const Maximum* maxima, int* index, int rows, int cols) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  // CUB starts from the lowest finite float, at column 1, so in a row of -inf that start is what it reports.
  if (row < rows) index[row] = x[row * cols + min(maxima[row].key, cols - 1)] == -INFINITY ? 0 : maxima[row].key;
}

extern "C" void solve(const float* x, int* index, int rows, int cols) {
  const auto starts = thrust::make_transform_iterator(thrust::make_counting_iterator(0), RowStart{cols});
  Maximum* maxima;
  cudaMallocAsync(&maxima, rows * sizeof(Maximum), 0);

  // Given no scratch memory, CUB only says how much it needs.
  void* scratch = nullptr;
  size_t bytes = 0;
  cub::DeviceSegmentedReduce::ArgMax(scratch, bytes, x, maxima, rows, starts, starts + 1);
  cudaMallocAsync(&scratch, bytes, 0);
  cub::DeviceSegmentedReduce::ArgMax(scratch, bytes, x, maxima, rows, starts, starts + 1);
  keep_columns<<<(rows + 255) / 256, 256>>>(x, maxima, index, rows, cols);
  cudaFreeAsync(scratch, 0);
  cudaFreeAsync(maxima, 0);
}
