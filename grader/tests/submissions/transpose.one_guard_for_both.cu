// expect: race|out-of-bounds
// The store reuses the load's bounds check, which is right only for square tiles.
constexpr int TILE = 16;

__global__ void transpose(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[TILE][TILE + 1];
  const int top = blockIdx.y * TILE, left = blockIdx.x * TILE, x = threadIdx.x, y = threadIdx.y;
  const bool inside = top + y < rows && left + x < cols;
  if (inside) tile[y][x] = in[(top + y) * cols + left + x];
  __syncthreads();
  if (inside) out[(left + y) * rows + top + x] = tile[x][y];  // <- here
}

extern "C" void solve(const float* in, float* out, int rows, int cols) {
  transpose<<<dim3((cols + TILE - 1) / TILE, (rows + TILE - 1) / TILE), dim3(TILE, TILE)>>>(in, out, rows, cols);
}
