// coo_to_csr with CUB: a radix sort of the entries' numbers by row, and then a search for where each row starts.
#include <cuda_runtime.h>

#include <cub/device/device_radix_sort.cuh>
#include <cub/thread/thread_search.cuh>

constexpr int THREADS = 256;

__global__ void number(int* numbers, int nnz) {
  const int i = blockIdx.x * THREADS + threadIdx.x;
  if (i < nnz) numbers[i] = i;
}

__global__ void gather(const int* order, const int* col, const float* value, int* csr_col, float* csr_value, int nnz) {
  const int i = blockIdx.x * THREADS + threadIdx.x;
  if (i >= nnz) return;
  csr_col[i] = col[order[i]];
  csr_value[i] = value[order[i]];
}

__global__ void find_starts(const int* sorted_row, int* row_start, int rows, int nnz) {
  const int r = blockIdx.x * THREADS + threadIdx.x;
  if (r <= rows) row_start[r] = cub::LowerBound(sorted_row, nnz, r);
}

extern "C" void solve(const int* row, const int* col, const float* value, int* row_start, int* csr_col,
                      float* csr_value, int rows, int nnz) {
  int* numbers;
  cudaMallocAsync(&numbers, 3 * sizeof(int) * nnz, 0);
  int* order = numbers + nnz;
  int* sorted_row = order + nnz;
  const int blocks = (nnz + THREADS - 1) / THREADS;
  number<<<blocks, THREADS>>>(numbers, nnz);

  // The sort need only look at the bits that a row can have.
  int bits = 1;
  while ((rows - 1) >> bits != 0) ++bits;
  void* scratch = nullptr;
  size_t bytes = 0;
  cub::DeviceRadixSort::SortPairs(scratch, bytes, row, sorted_row, numbers, order, nnz, 0, bits);
  cudaMallocAsync(&scratch, bytes, 0);
  cub::DeviceRadixSort::SortPairs(scratch, bytes, row, sorted_row, numbers, order, nnz, 0, bits);

  gather<<<blocks, THREADS>>>(order, col, value, csr_col, csr_value, nnz);
  find_starts<<<rows / THREADS + 1, THREADS>>>(sorted_row, row_start, rows, nnz);
  cudaFreeAsync(scratch, 0);
  cudaFreeAsync(numbers, 0);
}
