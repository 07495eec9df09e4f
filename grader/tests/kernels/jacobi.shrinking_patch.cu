// Blocks take one tile after another, and up to eight steps on each, in a part of the patch that shrinks every step.
// variant: BLOCKS=32768 LANES=32 WARPS=8; sound
// variant: BLOCKS=32768 LANES=4 WARPS=1; slow: idle lanes
// variant: BLOCKS=32 LANES=32 WARPS=8; slow: too few warps
#include <algorithm>

constexpr int BLOCKS = 32768;
constexpr int LANES = 32;
constexpr int WARPS = 8;
constexpr int PATCH = 64;
constexpr int HALO = 8;
constexpr int TILE = PATCH - 2 * HALO;

__global__ void relax(const float* from, float* to, int height, int width, int steps) {
  __shared__ float patches[2][PATCH][PATCH];
  const int across = (width + TILE - 1) / TILE, down = (height + TILE - 1) / TILE;
  for (int tile = blockIdx.x; tile < across * down; tile += gridDim.x) {
    const int top = tile / across * TILE - HALO, left = tile % across * TILE - HALO;
    // Visits the cells that lie `ring` inside the patch and `margin` inside the grid.
    const auto for_cells = [&](int ring, int margin, auto visit) {
      const int first_y = max(ring, margin - top), end_y = min(PATCH - ring, height - margin - top);
      const int first_x = max(ring, margin - left), end_x = min(PATCH - ring, width - margin - left);
      for (int x = first_x + threadIdx.x; x < end_x; x += LANES)
        for (int y = first_y + threadIdx.y; y < end_y; y += WARPS) visit(y, x);
      __syncthreads();  // Each phase reads what the last one wrote, or overwrites what it read.
    };
    for_cells(0, 0, [&](int y, int x) { patches[0][y][x] = patches[1][y][x] = from[(top + y) * width + left + x]; });
    for (int step = 0; step < steps; ++step) {
      const auto& old = patches[step % 2];
      for_cells(step + 1, 1, [&](int y, int x) {
        patches[1 - step % 2][y][x] = (old[y - 1][x] + old[y + 1][x] + (old[y][x - 1] + old[y][x + 1])) * 0.25f;
      });
    }
    for_cells(HALO, 0, [&](int y, int x) { to[(top + y) * width + left + x] = patches[steps % 2][y][x]; });
  }
}

extern "C" void solve(const float* in, float* out, int height, int width, int steps) {
  const int blocks = std::min(BLOCKS, ((width + TILE - 1) / TILE) * ((height + TILE - 1) / TILE));
  float* arrays[2] = {out, nullptr};
  cudaMallocAsync(&arrays[1], sizeof(float) * height * width, 0);
  const float* from = in;
  for (int later = std::max(steps - 1, 0) / HALO; later >= 0; --later) {
    const int taken = steps - later * HALO;
    relax<<<blocks, dim3(LANES, WARPS)>>>(from, arrays[later % 2], height, width, taken);
    from = arrays[later % 2];
    steps -= taken;
  }
  cudaFreeAsync(arrays[1], 0);
}
