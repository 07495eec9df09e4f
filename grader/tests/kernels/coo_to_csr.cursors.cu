// The counts are scanned by doubling, with a launch for each round. A copy of the starts then hands out the places.
// variant: BLOCKS=8192 THREADS=256; sound
// variant: BLOCKS=2048 THREADS=1; slow: idle lanes
// variant: BLOCKS=8 THREADS=128; slow: too few warps
#include <algorithm>

constexpr int BLOCKS = 8192;
constexpr int THREADS = 256;

static int blocks_for(int count) { return std::min(BLOCKS, count / THREADS + 1); }

__global__ void count(const int* row, int* counts, int nnz) {
  for (int i = blockIdx.x * THREADS + threadIdx.x; i < nnz; i += gridDim.x * THREADS) atomicAdd(&counts[row[i] + 1], 1);
}

__global__ void add_from_left(const int* in, int* out, int n, int distance) {
  for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS)
    out[i] = in[i] + (i >= distance ? in[i - distance] : 0);
}

__global__ void place(const int* row, const int* col, const float* value, int* cursor, int* csr_col, float* csr_value,
                      int nnz) {
  for (int i = blockIdx.x * THREADS + threadIdx.x; i < nnz; i += gridDim.x * THREADS) {
    const int slot = atomicAdd(&cursor[row[i]], 1);
    csr_col[slot] = col[i];
    csr_value[slot] = value[i];
  }
}

extern "C" void solve(const int* row, const int* col, const float* value, int* row_start, int* csr_col,
                      float* csr_value, int rows, int nnz) {
  const size_t bytes = (rows + 1) * sizeof(int);
  int* cursor;
  cudaMallocAsync(&cursor, bytes, 0);
  cudaMemsetAsync(cursor, 0, bytes);
  count<<<blocks_for(nnz), THREADS>>>(row, cursor, nnz);
  int *in = cursor, *out = row_start;
  for (int distance = 1; distance < rows; distance *= 2) {
    add_from_left<<<blocks_for(rows + 1), THREADS>>>(in, out, rows + 1, distance);
    std::swap(in, out);
  }
  cudaMemcpyAsync(out, in, bytes, cudaMemcpyDeviceToDevice);
  place<<<blocks_for(nnz), THREADS>>>(row, col, value, cursor, csr_col, csr_value, nnz);
  cudaFreeAsync(cursor, 0);
}
