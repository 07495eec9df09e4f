// transpose: a block turns one tile round in shared memory, so that it both reads and writes along rows.
#include <cuda_runtime.h>

constexpr int TILE = 32;
constexpr int WARPS = 8;

__global__ void transpose(const float* in, float* out, int rows, int cols) {
  // The spare column puts the elements of each column in 32 different banks.
  __shared__ float tile[TILE][TILE + 1];
  const int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
  const int x = threadIdx.x;

  for (int y = threadIdx.y; y < TILE; y += WARPS)
    if (top + y < rows && left + x < cols) tile[y][x] = in[(top + y) * cols + left + x];
  __syncthreads();  // A column of the tile is written by all the warps: none may read it before they have.

  for (int y = threadIdx.y; y < TILE; y += WARPS)
    if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
}

extern "C" void solve(const float* in, float* out, int rows, int cols) {
  const dim3 grid((cols + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
  transpose<<<grid, dim3(TILE, WARPS)>>>(in, out, rows, cols);
}
