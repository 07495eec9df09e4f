// segmented_scan with CUB: an ordinary scan of pairs, which iterators pack on the way in and unpack on the way out.
#include <cuda_runtime.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>

#include <cub/device/device_scan.cuh>

struct Stretch {
  float sum;
  int has_head;
};

struct Pack {
  const float* x;
  const unsigned char* heads;
  __host__ __device__ Stretch operator()(int i) const { return {x[i], heads[i]}; }
};

struct Join {
  __host__ __device__ Stretch operator()(Stretch left, Stretch right) const {
    return {right.has_head ? right.sum : left.sum + right.sum, left.has_head | right.has_head};
  }
};

struct Unpack {
  __host__ __device__ float operator()(Stretch stretch) const { return stretch.sum; }
};

extern "C" void solve(const float* x, const unsigned char* heads, float* y, int n) {
  const auto in = thrust::make_transform_iterator(thrust::make_counting_iterator(0), Pack{x, heads});
  const auto out = thrust::make_transform_output_iterator(y, Unpack{});
  // Given no scratch memory, CUB only says how much it needs.
  void* scratch = nullptr;
  size_t bytes = 0;
  cub::DeviceScan::InclusiveScan(scratch, bytes, in, out, Join{}, n);
  cudaMallocAsync(&scratch, bytes, 0);
  cub::DeviceScan::InclusiveScan(scratch, bytes, in, out, Join{}, n);
  cudaFreeAsync(scratch, 0);
}
