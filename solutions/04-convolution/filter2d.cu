// filter2d: the filter is in constant memory, and a block keeps its tile of pixels, with a halo, in shared memory.
#include <cuda_runtime.h>

constexpr int TILE = 32;  // A warp reads one row of the patch, so its lanes are in different banks.
constexpr int WARPS = 8;
constexpr int ROWS = TILE / WARPS;  // Pixels for each thread, one below the other. A weight is read once for them all.
constexpr int MAX_RADIUS = 7;
constexpr int MAX_SIDE = 2 * MAX_RADIUS + 1;

__constant__ float weights[MAX_SIDE * MAX_SIDE];

__global__ void convolve(const float* in, float* out, int height, int width, int radius) {
  __shared__ float patch[TILE + 2 * MAX_RADIUS][TILE + 2 * MAX_RADIUS];
  const int top = blockIdx.y * TILE, left = blockIdx.x * TILE;

  // The patch starts `radius` above and left of the tile. Its ghost cells hold zeros, so the sums need no tests.
  for (int y = threadIdx.y; y < TILE + 2 * radius; y += WARPS) {
    for (int x = threadIdx.x; x < TILE + 2 * radius; x += TILE) {
      const int row = top - radius + y, col = left - radius + x;
      patch[y][x] = row >= 0 && row < height && col >= 0 && col < width ? in[row * width + col] : 0.0f;
    }
  }
  __syncthreads();  // A window holds pixels that other threads load: wait until they have.

  const int x = threadIdx.x, y = threadIdx.y * ROWS, side = 2 * radius + 1;
  float sums[ROWS] = {};
  for (int dy = 0; dy < side; ++dy)
    for (int dx = 0; dx < side; ++dx)
      for (int k = 0; k < ROWS; ++k) sums[k] += weights[dy * side + dx] * patch[y + k + dy][x + dx];

  for (int k = 0; k < ROWS; ++k)
    if (top + y + k < height && left + x < width) out[(top + y + k) * width + left + x] = sums[k];
}

extern "C" void solve(const float* in, const float* filter, float* out, int height, int width, int radius) {
  const int side = 2 * radius + 1;
  cudaMemcpyToSymbolAsync(weights, filter, sizeof(float) * side * side, 0, cudaMemcpyDeviceToDevice);
  const dim3 grid((width + TILE - 1) / TILE, (height + TILE - 1) / TILE);
  convolve<<<grid, dim3(TILE, WARPS)>>>(in, out, height, width, radius);
}
