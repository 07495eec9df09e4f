// ragged_pad with Thrust: a scan for the offsets, and a binary search for each output element.
#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <thrust/tabulate.h>

#include <cstdint>

#include "../common/thrust_pooled.cuh"

struct LengthBefore {
  const int64_t* offsets;
  int64_t target;
  __host__ __device__ int64_t operator()(int64_t i) const {
    return i == 0 ? 0 : max(offsets[i] - offsets[i - 1], target);
  }
};

struct PositionAt {
  const int64_t* offsets;
  const int64_t* padded_offsets;
  int lists;
  __host__ __device__ int64_t operator()(int64_t slot) const {
    const auto list =
        thrust::upper_bound(thrust::seq, padded_offsets, padded_offsets + lists, slot) - padded_offsets - 1;
    const int64_t position = offsets[list] + (slot - padded_offsets[list]);
    return position < offsets[list + 1] ? position : -1;
  }
};

extern "C" void solve(const int64_t* offsets, int64_t* padded_offsets, int64_t* index, int lists, int target) {
  int64_t* end = padded_offsets + lists + 1;
  thrust::tabulate(pooled(), padded_offsets, end, LengthBefore{offsets, target});
  thrust::inclusive_scan(pooled(), padded_offsets, end, padded_offsets);

  int64_t slots;
  cudaMemcpy(&slots, padded_offsets + lists, sizeof slots, cudaMemcpyDeviceToHost);
  thrust::tabulate(pooled(), index, index + slots, PositionAt{offsets, padded_offsets, lists});
}
