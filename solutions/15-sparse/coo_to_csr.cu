// coo_to_csr: a histogram of the rows, a scan of it, and a scatter.
#include <cuda_runtime.h>

constexpr int WARP = 32;
constexpr int THREADS = 256;
constexpr unsigned ALL_LANES = 0xffffffff;

static int blocks_for(int count) { return (count + THREADS - 1) / THREADS; }

// What the atomic returns is different for every entry of a row, and so serves as the entry's place within it.
__global__ void count_and_rank(const int* row, int* counts, int* rank, int nnz) {
  const int i = blockIdx.x * THREADS + threadIdx.x;
  if (i < nnz) rank[i] = atomicAdd(&counts[row[i]], 1);
}

__global__ void scan_tiles(int* values, int* totals, int n) {
  __shared__ int warp_sums[THREADS / WARP];
  const int i = blockIdx.x * THREADS + threadIdx.x;
  const int lane = threadIdx.x % WARP;
  const int warp = threadIdx.x / WARP;

  int sum = i < n ? values[i] : 0;
  for (int distance = 1; distance < WARP; distance *= 2) {
    const int lower = __shfl_up_sync(ALL_LANES, sum, distance);
    if (lane >= distance) sum += lower;
  }
  if (lane == WARP - 1) warp_sums[warp] = sum;
  __syncthreads();  // A warp must not read the sums of lower warps before they are written.

  for (int lower = 0; lower < warp; ++lower) sum += warp_sums[lower];
  if (i < n) values[i] = sum;
  if (threadIdx.x == THREADS - 1) totals[blockIdx.x] = sum;
}

__global__ void add_earlier_tiles(int* values, const int* totals, int n) {
  const int i = (blockIdx.x + 1) * THREADS + threadIdx.x;
  if (i < n) values[i] += totals[blockIdx.x];
}

// An inclusive scan, in place.
static void scan(int* values, int n) {
  const int tiles = blocks_for(n);
  int* totals;
  cudaMallocAsync(&totals, tiles * sizeof(int), 0);
  scan_tiles<<<tiles, THREADS>>>(values, totals, n);
  if (tiles > 1) {
    scan(totals, tiles);
    add_earlier_tiles<<<tiles - 1, THREADS>>>(values, totals, n);
  }
  cudaFreeAsync(totals, 0);
}

__global__ void scatter(const int* row, const int* col, const float* value, const int* row_start, const int* rank,
                        int* csr_col, float* csr_value, int nnz) {
  const int i = blockIdx.x * THREADS + threadIdx.x;
  if (i >= nnz) return;
  const int place = row_start[row[i]] + rank[i];
  csr_col[place] = col[i];
  csr_value[place] = value[i];
}

extern "C" void solve(const int* row, const int* col, const float* value, int* row_start, int* csr_col,
                      float* csr_value, int rows, int nnz) {
  int* rank;
  cudaMallocAsync(&rank, nnz * sizeof(int), 0);
  // The counts go one place to the right, behind a zero, so that an inclusive scan turns them into starts.
  cudaMemsetAsync(row_start, 0, (rows + 1) * sizeof(int));
  count_and_rank<<<blocks_for(nnz), THREADS>>>(row, row_start + 1, rank, nnz);
  scan(row_start + 1, rows);
  scatter<<<blocks_for(nnz), THREADS>>>(row, col, value, row_start, rank, csr_col, csr_value, nnz);
  cudaFreeAsync(rank, 0);
}
