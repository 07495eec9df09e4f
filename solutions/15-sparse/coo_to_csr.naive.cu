// coo_to_csr, first attempt: threads count and move the entries, but one thread turns the counts into starts.
#include <cuda_runtime.h>

constexpr int THREADS = 256;

__global__ void count(const int* row, int* counts, int nnz) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < nnz) atomicAdd(&counts[row[i]], 1);
}

__global__ void add_up(const int* counts, int* row_start, int rows) {
  int total = 0;
  for (int r = 0; r < rows; ++r) {
    row_start[r] = total;
    total += counts[r];
  }
  row_start[rows] = total;
}

// Each row fills from its end, as its count goes back down to 0.
__global__ void move(const int* row, const int* col, const float* value, const int* row_start, int* counts,
                     int* csr_col, float* csr_value, int nnz) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= nnz) return;
  const int place = row_start[row[i]] + atomicSub(&counts[row[i]], 1) - 1;
  csr_col[place] = col[i];
  csr_value[place] = value[i];
}

extern "C" void solve(const int* row, const int* col, const float* value, int* row_start, int* csr_col,
                      float* csr_value, int rows, int nnz) {
  const int blocks = (nnz + THREADS - 1) / THREADS;
  int* counts;
  cudaMallocAsync(&counts, rows * sizeof(int), 0);
  cudaMemsetAsync(counts, 0, rows * sizeof(int));
  count<<<blocks, THREADS>>>(row, counts, nnz);
  add_up<<<1, 1>>>(counts, row_start, rows);
  move<<<blocks, THREADS>>>(row, col, value, row_start, counts, csr_col, csr_value, nnz);
  cudaFreeAsync(counts, 0);
}
