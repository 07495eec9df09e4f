// jacobi: a block loads a patch with a thick halo, and takes several steps in shared memory before it stores its tile.
#include <cuda_runtime.h>

#include <algorithm>

constexpr int PATCH = 32;
constexpr int HALO = 4;  // Each step spoils one more ring of the patch, so this is also the most steps in a pass.
constexpr int TILE = PATCH - 2 * HALO;
constexpr int WARPS = 8;
constexpr int CELLS = PATCH / WARPS;  // For each thread, one below the other.

__global__ void relax(const float* from, float* to, int height, int width, int steps) {
  __shared__ float patches[2][PATCH][PATCH];
  const int x = threadIdx.x, first = threadIdx.y * CELLS;
  const int top = blockIdx.y * TILE - HALO, col = blockIdx.x * TILE - HALO + x;

  float cells[CELLS];
  for (int k = 0; k < CELLS; ++k) {
    const int row = top + first + k;
    cells[k] = row >= 0 && row < height && col >= 0 && col < width ? from[row * width + col] : 0.0f;
  }

  for (int step = 0; step < steps; ++step) {
    // The patches take turns, so these stores cannot disturb a thread that is still reading in the step before.
    float(&patch)[PATCH][PATCH] = patches[step % 2];
    for (int k = 0; k < CELLS; ++k) patch[first + k][x] = cells[k];
    __syncthreads();  // No thread may read its neighbours' cells before they are written.

    for (int k = 0; k < CELLS; ++k) {
      const int y = first + k, row = top + y;
      const bool has_neighbours = y > 0 && y < PATCH - 1 && x > 0 && x < PATCH - 1;
      const bool is_inner = row > 0 && row < height - 1 && col > 0 && col < width - 1;
      if (has_neighbours && is_inner)
        cells[k] = 0.25f * (patch[y][x - 1] + patch[y][x + 1] + patch[y - 1][x] + patch[y + 1][x]);
    }
  }

  for (int k = 0; k < CELLS; ++k) {
    const int y = first + k, row = top + y;
    const bool in_tile = y >= HALO && y < HALO + TILE && x >= HALO && x < HALO + TILE;
    if (in_tile && row < height && col < width) to[row * width + col] = cells[k];
  }
}

extern "C" void solve(const float* in, float* out, int height, int width, int steps) {
  const dim3 grid((width + TILE - 1) / TILE, (height + TILE - 1) / TILE);
  const int passes = std::max((steps + HALO - 1) / HALO, 1);  // A pass of no steps is a copy.
  float* scratch;
  cudaMallocAsync(&scratch, sizeof(float) * height * width, 0);

  const float* from = in;
  for (int pass = 0; pass < passes; ++pass) {
    float* to = (passes - pass) % 2 == 1 ? out : scratch;  // The last pass must write `out`.
    relax<<<grid, dim3(PATCH, WARPS)>>>(from, to, height, width, std::min(HALO, steps - pass * HALO));
    from = to;
  }
  cudaFreeAsync(scratch, 0);
}
