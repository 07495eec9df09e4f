// spmv_csr: every block takes the same number of entries, whichever rows they are in.
#include <cuda_runtime.h>

constexpr int THREADS = 128;
constexpr int TILE = 1024;

// The last row that starts at or before the entry. Empty rows that start in the same place come before it.
__device__ int row_of(int entry, const int* row_start, int rows) {
  int low = 0;
  int high = rows - 1;
  while (low < high) {
    const int middle = (low + high + 1) / 2;
    if (row_start[middle] <= entry) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

__global__ void multiply_tiles(const int* row_start, const int* col, const float* value, const float* x, float* y,
                               int rows, int nnz) {
  __shared__ float products[TILE];
  __shared__ int first_row;
  const int first = blockIdx.x * TILE;
  const int count = min(TILE, nnz - first);

  if (threadIdx.x == 0) first_row = row_of(first, row_start, rows);
  for (int i = threadIdx.x; i < count; i += THREADS) products[i] = value[first + i] * x[col[first + i]];
  __syncthreads();  // A row's products, and first_row, were written by other threads.

  // A thread adds up the part of a row that lies in this tile. Other tiles may hold more of that row.
  for (int r = first_row + threadIdx.x; r < rows && row_start[r] < first + count; r += THREADS) {
    const int stop = min(row_start[r + 1] - first, count);
    float part = 0.0f;
    for (int i = max(row_start[r] - first, 0); i < stop; ++i) part += products[i];
    atomicAdd(&y[r], part);
  }
}

extern "C" void solve(const int* row_start, const int* col, const float* value, const float* x, float* y, int rows,
                      int cols, int nnz) {
  cudaMemsetAsync(y, 0, rows * sizeof(float));
  if (nnz > 0) multiply_tiles<<<(nnz + TILE - 1) / TILE, THREADS>>>(row_start, col, value, x, y, rows, nnz);
}
