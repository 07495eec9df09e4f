// shortest_paths by blocked Floyd-Warshall: each round lets paths go through one more tile's worth of vertices.
#include <cuda_runtime.h>

constexpr int TILE = 32;
constexpr int ROWS = 4;  // Of a tile, for each thread of a product.
// Stands for -1 within a kernel. It is longer than any path, and two of it still fit in an int.
constexpr int NO_PATH = 1'000'000'000;

__device__ int load(const int* distance, int n, int i, int j) {
  const int length = i < n && j < n ? distance[i * n + j] : -1;
  return length == -1 ? NO_PATH : length;
}

__device__ void store(int* distance, int n, int i, int j, int length) {
  if (i < n && j < n) distance[i * n + j] = length == NO_PATH ? -1 : length;
}

// Plain Floyd-Warshall within the tile on the diagonal.
__global__ void close_pivot(int* distance, int n, int pivot) {
  __shared__ int tile[TILE][TILE];
  const int y = threadIdx.y, x = threadIdx.x;
  tile[y][x] = load(distance, n, pivot * TILE + y, pivot * TILE + x);
  for (int k = 0; k < TILE; ++k) {
    __syncthreads();  // Row k and column k were written by other threads, in the step before.
    if (y != k && x != k) tile[y][x] = min(tile[y][x], tile[y][k] + tile[k][x]);
  }
  store(distance, n, pivot * TILE + y, pivot * TILE + x, tile[y][x]);
}

// Improves one tile by the paths that go through the pivot's vertices: a matrix product, with min for + and + for *.
__device__ void improve(int* distance, int n, int pivot, int tile_row, int tile_col) {
  __shared__ int there[TILE][TILE];
  __shared__ int onward[TILE][TILE];
  const int y = threadIdx.y * ROWS, x = threadIdx.x;
  const int i = tile_row * TILE + y, j = tile_col * TILE + x;

  int best[ROWS];
  for (int r = 0; r < ROWS; ++r) {
    there[y + r][x] = load(distance, n, i + r, pivot * TILE + x);
    onward[y + r][x] = load(distance, n, pivot * TILE + y + r, j);
    best[r] = load(distance, n, i + r, j);
  }
  __syncthreads();  // Each thread reads rows and a column that others loaded.

  for (int k = 0; k < TILE; ++k) {
    for (int r = 0; r < ROWS; ++r) best[r] = min(best[r], there[y + r][k] + onward[k][x]);
  }
  for (int r = 0; r < ROWS; ++r) store(distance, n, i + r, j, best[r]);
}

// The tiles in the pivot's row and column need only themselves and the pivot.
__global__ void improve_cross(int* distance, int n, int pivot) {
  const int other = blockIdx.x;
  const bool in_row = blockIdx.y == 0;
  if (other != pivot) improve(distance, n, pivot, in_row ? pivot : other, in_row ? other : pivot);
}

// Every other tile needs one tile of that row and one of that column.
__global__ void improve_rest(int* distance, int n, int pivot) {
  if (blockIdx.y != pivot && blockIdx.x != pivot) improve(distance, n, pivot, blockIdx.y, blockIdx.x);
}

extern "C" void solve(const int* weight, int* distance, int n) {
  cudaMemcpyAsync(distance, weight, sizeof(int) * n * n, cudaMemcpyDeviceToDevice);
  const int tiles = (n + TILE - 1) / TILE;
  const dim3 threads(TILE, TILE / ROWS);
  for (int pivot = 0; pivot < tiles; ++pivot) {
    close_pivot<<<1, dim3(TILE, TILE)>>>(distance, n, pivot);
    improve_cross<<<dim3(tiles, 2), threads>>>(distance, n, pivot);
    improve_rest<<<dim3(tiles, tiles), threads>>>(distance, n, pivot);
  }
}
