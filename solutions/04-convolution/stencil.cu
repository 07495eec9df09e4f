// stencil: a block climbs through the grid plane by plane. Neighbours in x and y come from shared memory, and those in
// z from the thread's own registers.
#include <cuda_runtime.h>

// The block's outermost threads load the halo and write nothing, so its tile of outputs is two smaller each way.
constexpr int BLOCK_X = 32, TILE_X = BLOCK_X - 2;
constexpr int BLOCK_Y = 16, TILE_Y = BLOCK_Y - 2;
constexpr int TILE_Z = 16;

__global__ void sweep(const float* in, float* out, int nz, int ny, int nx, float center, float neighbor) {
  __shared__ float level[BLOCK_Y][BLOCK_X];
  const int tx = threadIdx.x, ty = threadIdx.y;
  const int x = blockIdx.x * TILE_X + tx - 1, y = blockIdx.y * TILE_Y + ty - 1;
  const int first = blockIdx.z * TILE_Z, end = min(first + TILE_Z, nz);
  const bool loads = x >= 0 && x < nx && y >= 0 && y < ny;
  const bool writes = loads && tx >= 1 && tx <= TILE_X && ty >= 1 && ty <= TILE_Y;
  const bool on_side = x == 0 || x == nx - 1 || y == 0 || y == ny - 1;
  const auto cell = [&](int z) { return loads && z >= 0 && z < nz ? in[(z * ny + y) * nx + x] : 0.0f; };

  float below = cell(first - 1), here = cell(first);
  for (int z = first; z < end; ++z) {
    const float above = cell(z + 1);
    level[ty][tx] = here;
    __syncthreads();  // No thread may read its neighbours' cells before they are written.

    if (writes) {
      const float around = level[ty][tx - 1] + level[ty][tx + 1] + level[ty - 1][tx] + level[ty + 1][tx];
      const bool on_face = on_side || z == 0 || z == nz - 1;
      out[(z * ny + y) * nx + x] = on_face ? here : center * here + neighbor * (around + below + above);
    }
    __syncthreads();  // No thread may overwrite its cell while a neighbour still needs it.
    below = here;
    here = above;
  }
}

extern "C" void solve(const float* in, float* out, int nz, int ny, int nx, float center, float neighbor) {
  const dim3 grid((nx + TILE_X - 1) / TILE_X, (ny + TILE_Y - 1) / TILE_Y, (nz + TILE_Z - 1) / TILE_Z);
  sweep<<<grid, dim3(BLOCK_X, BLOCK_Y)>>>(in, out, nz, ny, nx, center, neighbor);
}
