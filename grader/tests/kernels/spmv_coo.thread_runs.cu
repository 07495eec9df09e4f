// Each thread takes a few consecutive entries, and makes an atomic only when the row changes.
// variant: BLOCKS=8192 THREADS=256; sound
// variant: BLOCKS=8192 THREADS=2; slow: idle lanes
// variant: BLOCKS=16 THREADS=256; slow: too few warps
#include <algorithm>

constexpr int BLOCKS = 8192;
constexpr int THREADS = 256;
constexpr int RUN = 4;

static int blocks_for(int count) { return std::min(BLOCKS, count / THREADS + 1); }

__global__ void add_runs(const int* row, const int* col, const float* value, const float* x, float* y, int nnz) {
  for (int first = (blockIdx.x * THREADS + threadIdx.x) * RUN; first < nnz; first += gridDim.x * THREADS * RUN) {
    int r = row[first];
    float sum = 0.0f;
    for (int i = first; i < min(first + RUN, nnz); ++i) {
      if (row[i] != r) {
        atomicAdd(&y[r], sum);
        r = row[i];
        sum = 0.0f;
      }
      sum += value[i] * x[col[i]];
    }
    atomicAdd(&y[r], sum);
  }
}

extern "C" void solve(const int* row, const int* col, const float* value, const float* x, float* y, int rows, int cols,
                      int nnz) {
  cudaMemsetAsync(y, 0, rows * sizeof(float));
  add_runs<<<blocks_for(nnz / RUN), THREADS>>>(row, col, value, x, y, nnz);
}
