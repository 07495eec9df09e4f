// expect: goals
// Constant weights and a shared patch, with one pixel for each thread.
#include <cuda_runtime.h>

constexpr int TILE_X = 32;  // A warp reads one row of the patch, so its lanes are in different banks.
constexpr int TILE_Y = 16;
constexpr int MAX_RADIUS = 7;
constexpr int MAX_SIDE = 2 * MAX_RADIUS + 1;

__constant__ float weights[MAX_SIDE * MAX_SIDE];

__global__ void convolve(const float* in, float* out, int height, int width, int radius) {
  __shared__ float patch[TILE_Y + 2 * MAX_RADIUS][TILE_X + 2 * MAX_RADIUS];
  const int top = blockIdx.y * TILE_Y, left = blockIdx.x * TILE_X;

  // The patch starts `radius` above and left of the tile. Its ghost cells hold zeros, so the sums need no tests.
  for (int y = threadIdx.y; y < TILE_Y + 2 * radius; y += TILE_Y) {
    for (int x = threadIdx.x; x < TILE_X + 2 * radius; x += TILE_X) {
      const int row = top - radius + y, col = left - radius + x;
      patch[y][x] = row >= 0 && row < height && col >= 0 && col < width ? in[row * width + col] : 0.0f;
    }
  }
  __syncthreads();  // A window holds pixels that other threads load: wait until they have.

  const int x = threadIdx.x, y = threadIdx.y, side = 2 * radius + 1;
  if (top + y >= height || left + x >= width) return;
  float sum = 0.0f;
  for (int dy = 0; dy < side; ++dy)
    for (int dx = 0; dx < side; ++dx) sum += weights[dy * side + dx] * patch[y + dy][x + dx];
  out[(top + y) * width + left + x] = sum;
}

extern "C" void solve(const float* in, const float* filter, float* out, int height, int width, int radius) {
  const int side = 2 * radius + 1;
  cudaMemcpyToSymbolAsync(weights, filter, sizeof(float) * side * side, 0, cudaMemcpyDeviceToDevice);
  const dim3 grid((width + TILE_X - 1) / TILE_X, (height + TILE_Y - 1) / TILE_Y);
  convolve<<<grid, dim3(TILE_X, TILE_Y)>>>(in, out, height, width, radius);
}
