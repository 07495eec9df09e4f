// Adds up the products of the parts of k, in a fixed order.
#pragma once

#include "../common/launch_sizes.cuh"

constexpr int ADDING_THREADS = 256;

// A column of the block's threads has one element, and shares its parts.
__global__ void add_columns(const float* partial, float* c, int elements, int parts) {
  __shared__ float sums[ADDING_THREADS];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  if (i < elements) {
#pragma unroll 8
    for (int part = threadIdx.y; part < parts; part += blockDim.y) sum += partial[part * elements + i];
  }
  sums[threadIdx.y * blockDim.x + threadIdx.x] = sum;
  __syncthreads();  // The first row reads the sums of the others.
  if (threadIdx.y != 0 || i >= elements) return;
  for (int row = 1; row < blockDim.y; ++row) sum += sums[row * blockDim.x + threadIdx.x];
  c[i] = sum;
}

inline void add_parts(const float* partial, float* c, int elements, int parts) {
  const int rows = parts > 32 ? 8 : 1, columns = ADDING_THREADS / rows;
  add_columns<<<pieces(elements, columns), dim3(columns, rows)>>>(partial, c, elements, parts);
}
