// Counts the entries in each row of a matrix, with one atomic for each run of equal rows in a warp.
#include <cuda_runtime.h>

#include <cstdio>

constexpr int WARP = 32;
constexpr int THREADS = 256;
constexpr int ROWS = 256;
constexpr int LENGTH = 24;
constexpr int ENTRIES = ROWS * LENGTH;
constexpr unsigned ALL_LANES = 0xffffffff;
static_assert(ENTRIES % THREADS == 0, "every lane has an entry");

struct Matrix {
  int row[ENTRIES];
  int counts[ROWS];
  int atomics;
};

// Returns whether this lane made an atomic.
__device__ bool count_run(int key, int* counts) {
  const int lane = threadIdx.x % WARP;
  const int key_before = __shfl_up_sync(ALL_LANES, key, 1);
  const bool starts_run = lane == 0 || key != key_before;
  const unsigned starts = __ballot_sync(ALL_LANES, starts_run);

  // Two shifts, since one of 32 bits would be undefined. __ffs counts from 1.
  const unsigned starts_above = starts >> lane >> 1;
  const int length = starts_above != 0 ? __ffs(starts_above) : WARP - lane;
  if (starts_run) atomicAdd(&counts[key], length);
  return starts_run;
}

__global__ void count_rows(Matrix* matrix) {
  if (count_run(matrix->row[blockIdx.x * THREADS + threadIdx.x], matrix->counts)) atomicAdd(&matrix->atomics, 1);
}

int main() {
  Matrix* matrix;
  if (cudaMallocManaged(&matrix, sizeof(Matrix)) != cudaSuccess) return 1;
  for (const bool sorted : {true, false}) {
    *matrix = {};
    for (int i = 0; i < ENTRIES; ++i) matrix->row[i] = sorted ? i / LENGTH : i % ROWS;
    count_rows<<<ENTRIES / THREADS, THREADS>>>(matrix);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
    for (const int count : matrix->counts) {
      if (count != LENGTH) return 1;
    }
    printf("%s: %d atomics for %d entries\n", sorted ? "row by row" : "mixed", matrix->atomics, ENTRIES);
  }
  cudaFree(matrix);
}
