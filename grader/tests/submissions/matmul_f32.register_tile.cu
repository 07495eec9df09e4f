// expect: goals
// No shared memory: each thread keeps 4 x 4 sums in registers, and runs through k backwards.
constexpr int SPAN = 4, SIDE = 16, TILE = SPAN * SIDE;

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  const int row = blockIdx.y * TILE + threadIdx.y, col = blockIdx.x * TILE + threadIdx.x;
  if (row >= m || col >= n) return;
  float sums[SPAN][SPAN] = {};
  for (int p = k - 1; p >= 0; --p) {
    float from_a[SPAN], from_b[SPAN];
    for (int i = 0; i < SPAN; ++i) {
      from_a[i] = a[min(row + i * SIDE, m - 1) * k + p];
      from_b[i] = b[p * n + min(col + i * SIDE, n - 1)];
    }
    for (int i = 0; i < SPAN; ++i)
      for (int j = 0; j < SPAN; ++j) sums[i][j] += from_a[i] * from_b[j];
  }
  for (int i = 0; i < SPAN; ++i)
    for (int j = 0; j < SPAN; ++j)
      if (row + i * SIDE < m && col + j * SIDE < n) c[(row + i * SIDE) * n + col + j * SIDE] = sums[i][j];
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  multiply<<<dim3((n + TILE - 1) / TILE, (m + TILE - 1) / TILE), dim3(SIDE, SIDE)>>>(a, b, c, m, n, k);
}
