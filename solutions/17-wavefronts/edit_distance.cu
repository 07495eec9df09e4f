// edit_distance by a wavefront of tiles, with a wavefront of cells inside each.
// The table is never stored. front[j - i] holds the latest cell (i, j) on each of its diagonals, so a cell replaces the
// one above and to its left, and finds the one to its left and the one above on either side of that.
#include <cuda_runtime.h>

constexpr int TILE = 128;  // A block has a thread for each row.

// The diagonals start on the table's edges, where one string is empty.
__global__ void start_front(int* front, int m, int n) {
  const int diagonal = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x) - m;
  if (diagonal <= n) front[diagonal] = abs(diagonal);
}

__global__ void fill_tiles(const unsigned char* a, const unsigned char* b, int* front, int m, int n, int wave,
                           int first_tile_row) {
  __shared__ int cells[2 * TILE + 1];
  const int tile_row = first_tile_row + blockIdx.x;
  const int top = tile_row * TILE, left = (wave - tile_row) * TILE;
  const int rows = min(TILE, m - top), cols = min(TILE, n - left);
  const int row = threadIdx.x;

  // The tile's left edge, its corner and its top edge lie side by side in the front.
  int* edges = &front[left - top - rows];
  for (int d = threadIdx.x; d <= rows + cols; d += TILE) cells[d] = edges[d];
  const unsigned char letter = row < rows ? a[top + row] : 0;
  __syncthreads();  // The first step reads cells that other threads loaded.

  for (int step = 0; step < rows + cols - 1; ++step) {
    const int col = step - row;
    if (row < rows && col >= 0 && col < cols) {
      int* cell = &cells[rows + col - row];
      *cell = min(*cell + (letter != b[left + col]), min(cell[-1], cell[1]) + 1);
    }
    __syncthreads();  // A step writes every second cell, and the next one reads those.
  }

  // The two ends have not changed, and the neighbouring tiles of this wave are reading them.
  for (int d = 1 + threadIdx.x; d < rows + cols; d += TILE) edges[d] = cells[d];
}

extern "C" void solve(const unsigned char* a, const unsigned char* b, int* distance, int m, int n) {
  int* scratch;
  cudaMallocAsync(&scratch, (m + n + 1) * sizeof(int), 0);
  int* front = scratch + m;  // Its indices run from -m to n.
  start_front<<<(m + n) / TILE + 1, TILE>>>(front, m, n);

  const int last_row = (m - 1) / TILE, last_col = (n - 1) / TILE;
  for (int wave = 0; wave <= last_row + last_col; ++wave) {
    const int first = max(wave - last_col, 0), last = min(wave, last_row);
    fill_tiles<<<last - first + 1, TILE>>>(a, b, front, m, n, wave, first);
  }
  cudaMemcpyAsync(distance, &front[n - m], sizeof(int), cudaMemcpyDeviceToDevice);
  cudaFreeAsync(scratch, 0);
}
