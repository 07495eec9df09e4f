// Adds the same numbers in three ways, to show what a running total loses.
#include <cuda_bf16.h>
#include <cuda_runtime.h>

#include <cstdio>

template <class Total>
__device__ float repeat(float term, int count) {
  Total total = 0.0f;
  for (int i = 0; i < count; ++i) total += Total(term);
  return total;
}

__global__ void compare() {
  printf("1,000 ones in bf16:               %.1f\n", repeat<__nv_bfloat16>(1.0f, 1000));
  printf("1,000,000 tenths in float:        %.1f\n", repeat<float>(0.1f, 1000000));
  printf("the same, as 1,000 sums of 1,000: %.1f\n", repeat<float>(repeat<float>(0.1f, 1000), 1000));
}

int main() {
  compare<<<1, 1>>>();
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
