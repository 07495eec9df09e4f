// expect: goals
// A wavefront of tiles in shared memory, which keeps the whole table in global memory.
constexpr int TILE = 64;

__global__ void fill_tiles(const unsigned char* a, const unsigned char* b, int* table, int m, int n, int wave) {
  __shared__ int tile[TILE + 1][TILE + 2];
  const int t = threadIdx.x, top = blockIdx.x * TILE, left = wave * TILE - top;
  if (left < 0 || left >= n) return;
  const int rows = min(TILE, m - top), cols = min(TILE, n - left);
  const auto cell = [&](int i, int j) { return i == 0 || j == 0 ? i + j : table[(i - 1) * n + j - 1]; };
  if (t == 0) tile[0][0] = cell(top, left);
  if (t < rows) tile[t + 1][0] = cell(top + t + 1, left);
  if (t < cols) tile[0][t + 1] = cell(top, left + t + 1);
  __syncthreads();
  for (int step = 0; step < rows + cols - 1; ++step) {
    const int j = step - t;
    if (t < rows && j >= 0 && j < cols)
      tile[t + 1][j + 1] = min(tile[t][j] + (a[top + t] != b[left + j]), min(tile[t][j + 1], tile[t + 1][j]) + 1);
    __syncthreads();
  }
  for (int i = 0; i < rows && t < cols; ++i) table[(top + i) * n + left + t] = tile[i + 1][t + 1];
}

extern "C" void solve(const unsigned char* a, const unsigned char* b, int* distance, int m, int n) {
  int* table;
  cudaMallocAsync(&table, sizeof(int) * m * n, 0);
  const int down = (m + TILE - 1) / TILE, across = (n + TILE - 1) / TILE;
  for (int wave = 0; wave < down + across - 1; ++wave) fill_tiles<<<down, TILE>>>(a, b, table, m, n, wave);
  cudaMemcpyAsync(distance, &table[m * n - 1], sizeof(int), cudaMemcpyDeviceToDevice);
  cudaFreeAsync(table, 0);
}
