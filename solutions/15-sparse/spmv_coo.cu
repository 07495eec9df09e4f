// spmv_coo: neighbouring lanes whose entries are in one row add them up, and make one atomic between them.
#include <cuda_runtime.h>

constexpr int WARP = 32;
constexpr int THREADS = 256;
constexpr unsigned ALL_LANES = 0xffffffff;
constexpr int NO_ROW = -1;

__global__ void add_runs(const int* row, const int* col, const float* value, const float* x, float* y, int nnz) {
  const int i = blockIdx.x * THREADS + threadIdx.x;
  const int lane = threadIdx.x % WARP;

  // Lanes past the end stay for the shuffles, as a run that belongs to no row.
  int own_row = NO_ROW;
  float sum = 0.0f;
  if (i < nnz) {
    own_row = row[i];
    sum = value[i] * x[col[i]];
  }

  // A row may come back later in the warp, so a run is told by where it starts, and not by its row.
  const int left_row = __shfl_up_sync(ALL_LANES, own_row, 1);
  const bool is_head = lane == 0 || left_row != own_row;
  const unsigned later_heads = __ballot_sync(ALL_LANES, is_head) >> lane >> 1;
  const int rest_of_run = later_heads != 0 ? __ffs(later_heads) - 1 : WARP - 1 - lane;

  for (int distance = 1; distance < WARP; distance *= 2) {
    const float higher = __shfl_down_sync(ALL_LANES, sum, distance);
    if (distance <= rest_of_run) sum += higher;
  }
  if (is_head && own_row != NO_ROW) atomicAdd(&y[own_row], sum);
}

extern "C" void solve(const int* row, const int* col, const float* value, const float* x, float* y, int rows, int cols,
                      int nnz) {
  cudaMemsetAsync(y, 0, rows * sizeof(float));
  if (nnz > 0) add_runs<<<(nnz + THREADS - 1) / THREADS, THREADS>>>(row, col, value, x, y, nnz);
}
