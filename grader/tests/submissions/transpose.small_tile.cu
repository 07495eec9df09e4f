// expect: goals
// A 16 x 16 tile with one element a thread. Its padding leaves two-way conflicts, as a warp spans two rows.
constexpr int TILE = 16;

__global__ void transpose(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[TILE][TILE + 1];
  const int top = blockIdx.y * TILE, left = blockIdx.x * TILE, x = threadIdx.x, y = threadIdx.y;
  if (top + y < rows && left + x < cols) tile[x][y] = in[(top + y) * cols + left + x];
  __syncthreads();
  if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[y][x];
}

extern "C" void solve(const float* in, float* out, int rows, int cols) {
  transpose<<<dim3((cols + TILE - 1) / TILE, (rows + TILE - 1) / TILE), dim3(TILE, TILE)>>>(in, out, rows, cols);
}
