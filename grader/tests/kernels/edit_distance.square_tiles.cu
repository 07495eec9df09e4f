// A wavefront of tiles, each held whole in shared memory. One row and one column pass from tile to tile, and each
// tile's part of the column starts with its corner.
// variant: BLOCKS=1024 THREADS=64; sound
// variant: BLOCKS=1024 THREADS=1; slow: idle lanes
// variant: BLOCKS=1 THREADS=64; slow: too few warps
#include <algorithm>

constexpr int BLOCKS = 1024;
constexpr int THREADS = 64;
constexpr int TILE = 64;

__global__ void fill_wave(const unsigned char* a, const unsigned char* b, int* row, int* column, int m, int n, int wave,
                          int first, int last) {
  __shared__ int table[TILE + 1][TILE + 2];
  __shared__ unsigned char down[TILE], across[TILE];
  for (int tile = first + blockIdx.x; tile <= last; tile += gridDim.x) {
    const int top = tile * TILE, left = (wave - tile) * TILE;
    const int height = min(TILE, m - top), width = min(TILE, n - left);
    int* side = &column[tile * (TILE + 1)];
    __syncthreads();  // The last tile's edges may still be being stored.
    for (int i = threadIdx.x; i <= height; i += THREADS) table[i][0] = left == 0 ? top + i : side[i];
    for (int i = threadIdx.x; i < height; i += THREADS) down[i] = a[top + i];
    for (int j = threadIdx.x; j < width; j += THREADS) {
      table[0][j + 1] = top == 0 ? left + j + 1 : row[left + j];
      across[j] = b[left + j];
    }
    __syncthreads();  // Other threads loaded the edges.
    for (int step = 0; step < height + width - 1; ++step) {
      for (int base = 0; base < TILE; base += THREADS) {
        const int i = base + threadIdx.x, j = step - i;
        if (i >= height || j < 0 || j >= width) continue;
        table[i + 1][j + 1] = min(table[i][j] + (down[i] != across[j]), min(table[i][j + 1], table[i + 1][j]) + 1);
      }
      __syncthreads();  // The next step reads this one's cells.
    }
    for (int i = threadIdx.x; i <= height; i += THREADS) side[i] = table[i][width];
    for (int j = threadIdx.x; j < width; j += THREADS) row[left + j] = table[height][j + 1];
  }
}

extern "C" void solve(const unsigned char* a, const unsigned char* b, int* distance, int m, int n) {
  const int down = (m + TILE - 1) / TILE, across = (n + TILE - 1) / TILE;
  int* row;
  cudaMallocAsync(&row, sizeof(int) * (n + down * (TILE + 1)), 0);
  for (int wave = 0; wave < down + across - 1; ++wave) {
    const int first = std::max(wave - across + 1, 0), last = std::min(wave, down - 1);
    fill_wave<<<std::min(BLOCKS, last - first + 1), THREADS>>>(a, b, row, row + n, m, n, wave, first, last);
  }
  cudaMemcpyAsync(distance, &row[n - 1], sizeof(int), cudaMemcpyDeviceToDevice);
  cudaFreeAsync(row, 0);
}
