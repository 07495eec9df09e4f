// Blocks keep the filter in shared memory and take one tile after another. A thread sums four pixels of a column.
// variant: BLOCKS=8192 LANES=32 WARPS=8; sound
// variant: BLOCKS=8192 LANES=2 WARPS=1; slow: idle lanes
// variant: BLOCKS=16 LANES=32 WARPS=4; slow: too few warps
#include <algorithm>

constexpr int BLOCKS = 8192;
constexpr int LANES = 32;
constexpr int WARPS = 8;
constexpr int TILE = 32;
constexpr int MAX_SIDE = 15;
constexpr int ROWS = 4;

__global__ void convolve(const float* in, const float* filter, float* out, int height, int width, int radius) {
  __shared__ float weights[MAX_SIDE * MAX_SIDE], patch[TILE + MAX_SIDE][TILE + MAX_SIDE];
  const int side = 2 * radius + 1, across = (width + TILE - 1) / TILE, down = (height + TILE - 1) / TILE;
  for (int i = threadIdx.y * LANES + threadIdx.x; i < side * side; i += LANES * WARPS) weights[i] = filter[i];
  for (int tile = blockIdx.x; tile < across * down; tile += gridDim.x) {
    const int top = tile / across * TILE, left = tile % across * TILE;
    for (int y = threadIdx.y; y < TILE + 2 * radius; y += WARPS) {
      for (int x = threadIdx.x; x < TILE + 2 * radius; x += LANES) {
        const int row = top + y - radius, col = left + x - radius;
        patch[y][x] = row >= 0 && row < height && col >= 0 && col < width ? in[row * width + col] : 0.0f;
      }
    }
    __syncthreads();  // The sums read what other threads load.
    for (int y = threadIdx.y * ROWS; y < TILE && top + y < height; y += WARPS * ROWS) {
      for (int x = threadIdx.x; x < TILE && left + x < width; x += LANES) {
        float sums[ROWS] = {};
        for (int dy = 0; dy < side; ++dy)
          for (int dx = 0; dx < side; ++dx)
            for (int k = 0; k < ROWS; ++k) sums[k] += weights[dy * side + dx] * patch[y + k + dy][x + dx];
        for (int k = 0; k < ROWS; ++k)
          if (top + y + k < height) out[(top + y + k) * width + left + x] = sums[k];
      }
    }
    __syncthreads();  // The next tile must not overwrite this one while it is read.
  }
}

extern "C" void solve(const float* in, const float* filter, float* out, int height, int width, int radius) {
  const int tiles = ((width + TILE - 1) / TILE) * ((height + TILE - 1) / TILE);
  convolve<<<std::min(BLOCKS, tiles), dim3(LANES, WARPS)>>>(in, filter, out, height, width, radius);
}
