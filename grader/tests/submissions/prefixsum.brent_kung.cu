// expect: pass
// A Brent-Kung tree scans each tile, and the tiles' totals are scanned recursively and added back.
#include <cuda_runtime.h>

constexpr int TILE = 512;

__global__ void scan_tiles(const float* x, float* y, float* totals, int n) {
  __shared__ float tile[TILE];
  const int t = threadIdx.x, first = blockIdx.x * TILE;
  for (int i = t; i < TILE; i += TILE / 2) tile[i] = first + i < n ? x[first + i] : 0.0f;
  for (int stride = 1; stride < TILE; stride *= 2) {
    __syncthreads();
    const int i = 2 * stride * (t + 1) - 1;
    if (i < TILE) tile[i] += tile[i - stride];
  }
  for (int stride = TILE / 4; stride > 0; stride /= 2) {
    __syncthreads();
    const int i = 2 * stride * (t + 1) - 1;
    if (i + stride < TILE) tile[i + stride] += tile[i];
  }
  __syncthreads();
  for (int i = t; i < TILE && first + i < n; i += TILE / 2) y[first + i] = tile[i];
  if (t == 0) totals[blockIdx.x] = tile[TILE - 1];
}

__global__ void add_earlier_tiles(float* y, const float* totals, int n) {
  const int i = (blockIdx.x + 1) * TILE + threadIdx.x;
  if (i < n) y[i] += totals[blockIdx.x];
}

extern "C" void solve(const float* x, float* y, int n) {
  const int tiles = (n + TILE - 1) / TILE;
  float* totals;
  cudaMalloc(&totals, tiles * sizeof(float));
  scan_tiles<<<tiles, TILE / 2>>>(x, y, totals, n);
  if (tiles > 1) {
    solve(totals, totals, tiles);
    add_earlier_tiles<<<tiles - 1, TILE>>>(y, totals, n);
  }
  cudaFree(totals);
}
