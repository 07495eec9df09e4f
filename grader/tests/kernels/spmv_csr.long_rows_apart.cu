// A few lanes share each short row. Long rows go on a list, and a second launch gives each of them a block.
// variant: BLOCKS=8192 THREADS=256; sound
// variant: BLOCKS=2048 THREADS=4; slow: idle lanes
// variant: BLOCKS=16 THREADS=256; slow: too few warps
#include <algorithm>

constexpr int BLOCKS = 8192;
constexpr int THREADS = 256;
constexpr int TEAM = 4;
constexpr int LONG_ROW = 128;

static int blocks_for(int count) { return std::min(BLOCKS, count / THREADS + 1); }

__global__ void short_rows(const int* row_start, const int* col, const float* value, const float* x, float* y, int rows,
                           int* list, int* listed) {
  const int member = threadIdx.x % TEAM;
  const unsigned team = ((1U << TEAM) - 1) << (threadIdx.x % 32 - member);
  for (int r = (blockIdx.x * THREADS + threadIdx.x) / TEAM; r < rows; r += gridDim.x * THREADS / TEAM) {
    const int first = row_start[r], stop = row_start[r + 1];
    float sum = 0.0f;
    if (stop - first < LONG_ROW) {
      for (int i = first + member; i < stop; i += TEAM) sum += value[i] * x[col[i]];
    } else if (member == 0) {
      list[atomicAdd(listed, 1)] = r;
    }
    for (int distance = TEAM / 2; distance > 0; distance /= 2) sum += __shfl_xor_sync(team, sum, distance);
    if (member == 0) y[r] = sum;
  }
}

__global__ void long_rows(const int* row_start, const int* col, const float* value, const float* x, float* y,
                          const int* list, const int* listed) {
  constexpr int LANES = THREADS < 32 ? THREADS : 32;
  for (int k = blockIdx.x; k < *listed; k += gridDim.x) {
    const int r = list[k], stop = row_start[r + 1];
    float sum = 0.0f;
    for (int i = row_start[r] + threadIdx.x; i < stop; i += THREADS) sum += value[i] * x[col[i]];
    for (int distance = LANES / 2; distance > 0; distance /= 2)
      sum += __shfl_xor_sync(0xffffffff >> (32 - LANES), sum, distance);
    if (threadIdx.x % LANES == 0) atomicAdd(&y[r], sum);
  }
}

extern "C" void solve(const int* row_start, const int* col, const float* value, const float* x, float* y, int rows,
                      int cols, int nnz) {
  const int most = nnz / LONG_ROW + 1;
  int *list, *listed;
  cudaMallocAsync(&list, most * sizeof(int), 0);
  cudaMallocAsync(&listed, sizeof(int), 0);
  cudaMemsetAsync(listed, 0, sizeof(int));
  short_rows<<<blocks_for(rows * TEAM), THREADS>>>(row_start, col, value, x, y, rows, list, listed);
  long_rows<<<std::min(BLOCKS, most / 16 + 1), THREADS>>>(row_start, col, value, x, y, list, listed);
  cudaFreeAsync(listed, 0);
  cudaFreeAsync(list, 0);
}
