// expect: goals
// A block loads an 8 x 8 x 8 cube and computes its inner 6 x 6 x 6, weighting each neighbour before it adds.
constexpr int SIDE = 8, TILE = SIDE - 2;

__global__ void sweep(const float* in, float* out, int nz, int ny, int nx, float center, float neighbor) {
  __shared__ float cube[SIDE][SIDE][SIDE];
  const int tx = threadIdx.x, ty = threadIdx.y, tz = threadIdx.z;
  const int x = blockIdx.x * TILE + tx - 1, y = blockIdx.y * TILE + ty - 1, z = blockIdx.z * TILE + tz - 1;
  const bool inside = x >= 0 && x < nx && y >= 0 && y < ny && z >= 0 && z < nz;
  const int i = (z * ny + y) * nx + x;
  if (inside) cube[tz][ty][tx] = in[i];
  __syncthreads();
  if (!inside || min(tx, min(ty, tz)) == 0 || max(tx, max(ty, tz)) > TILE) return;
  float value = cube[tz][ty][tx];
  if (x > 0 && x < nx - 1 && y > 0 && y < ny - 1 && z > 0 && z < nz - 1) {
    value *= center;
    for (int step = -1; step <= 1; step += 2) {
      value += neighbor * cube[tz + step][ty][tx];
      value += neighbor * cube[tz][ty + step][tx];
      value += neighbor * cube[tz][ty][tx + step];
    }
  }
  out[i] = value;
}

extern "C" void solve(const float* in, float* out, int nz, int ny, int nx, float center, float neighbor) {
  const dim3 grid((nx + TILE - 1) / TILE, (ny + TILE - 1) / TILE, (nz + TILE - 1) / TILE);
  sweep<<<grid, dim3(SIDE, SIDE, SIDE)>>>(in, out, nz, ny, nx, center, neighbor);
}
