// expect: wrong-result
// The tiles' totals are scanned in tiles too, but nothing carries between those, so it is right only up to 2048^2.
#include <cuda_runtime.h>

constexpr int TILE = 2048;

__global__ void scan_tiles(const float* x, float* y, float* totals, int n) {
  const int tile = blockIdx.x * blockDim.x + threadIdx.x;
  if (tile * TILE >= n) return;
  float total = 0.0f;
  for (int i = tile * TILE; i < min(n, (tile + 1) * TILE); ++i) y[i] = total += x[i];
  if (totals) totals[tile] = total;
}

__global__ void add_earlier_tiles(float* y, const float* totals, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= TILE && i < n) y[i] += totals[i / TILE - 1];
}

extern "C" void solve(const float* x, float* y, int n) {
  const int tiles = (n + TILE - 1) / TILE;
  float* totals;
  cudaMalloc(&totals, tiles * sizeof(float));
  scan_tiles<<<(tiles + 31) / 32, 32>>>(x, y, totals, n);
  scan_tiles<<<1, 128>>>(totals, totals, nullptr, tiles);
  add_earlier_tiles<<<(n + 255) / 256, 256>>>(y, totals, n);
  cudaFree(totals);
}
