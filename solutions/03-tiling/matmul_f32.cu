// matmul_f32: a block computes one tile of c, from tiles of a and b that it loads once into shared memory.
#include <cuda_runtime.h>

constexpr int TILE = 16;

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float a_tile[TILE][TILE];
  __shared__ float b_tile[TILE][TILE];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;

  // A thread with no element of c must stay: it loads for the others.
  float sum = 0.0f;
  for (int start = 0; start < k; start += TILE) {
    // Zeros beyond the edges add nothing to a sum.
    a_tile[y][x] = row < m && start + x < k ? a[row * k + start + x] : 0.0f;
    b_tile[y][x] = start + y < k && col < n ? b[(start + y) * n + col] : 0.0f;
    __syncthreads();  // No thread may read the tiles before all have written their elements.

    for (int i = 0; i < TILE; ++i) sum += a_tile[y][i] * b_tile[i][x];
    __syncthreads();  // No thread may overwrite the tiles while others still read them.
  }
  if (row < m && col < n) c[row * n + col] = sum;
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 grid((n + TILE - 1) / TILE, (m + TILE - 1) / TILE);
  multiply<<<grid, dim3(TILE, TILE)>>>(a, b, c, m, n, k);
}
