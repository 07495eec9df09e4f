// Blocked Floyd-Warshall on a padded copy. The first two phases go one vertex at a time, and the third takes a tile's
// elements four at a time.
// variant: BLOCKS=16384 THREADS=256; sound
// variant: BLOCKS=16384 THREADS=4; slow: idle lanes
// variant: BLOCKS=4 THREADS=256; slow: too few warps
#include <algorithm>

constexpr int BLOCKS = 16384;
constexpr int THREADS = 256;
constexpr int TILE = 32;
constexpr int AREA = TILE * TILE;
constexpr int WIDE = THREADS < 32 ? THREADS : AREA;  // The first two phases have few blocks.
constexpr int FAR = 1 << 29;

__global__ void pad(const int* weight, int* padded, int n, int side) {
  const int i = blockIdx.y, j = blockIdx.x * TILE + threadIdx.x;
  padded[i * side + j] = i < n && j < n && weight[i * n + j] >= 0 ? weight[i * n + j] : FAR;
}

__global__ void unpad(const int* padded, int* distance, int n, int side) {
  const int i = blockIdx.y, j = blockIdx.x * TILE + threadIdx.x;
  if (j < n) distance[i * n + j] = padded[i * side + j] < FAR ? padded[i * side + j] : -1;
}

__device__ int& element(int* padded, int side, int tile_row, int tile_col, int e) {
  return padded[(tile_row * TILE + e / TILE) * side + tile_col * TILE + e % TILE];
}

__device__ void step_by_step(int* own, const int* left, const int* right) {
  for (int k = 0; k < TILE; ++k) {
    __syncthreads();  // This step reads what the last one wrote.
    for (int e = threadIdx.x; e < AREA; e += WIDE) {
      const int through = left[e / TILE * TILE + k] + right[k * TILE + e % TILE];
      if (through < own[e]) own[e] = through;
    }
  }
}

__global__ void first_phase(int* padded, int side, int round) {
  __shared__ int own[AREA];
  for (int e = threadIdx.x; e < AREA; e += WIDE) own[e] = element(padded, side, round, round, e);
  step_by_step(own, own, own);
  for (int e = threadIdx.x; e < AREA; e += WIDE) element(padded, side, round, round, e) = own[e];
}

__global__ void second_phase(int* padded, int side, int round) {
  __shared__ int own[AREA], pivot[AREA];
  const int other = blockIdx.x;
  if (other == round) return;
  const int row = blockIdx.y == 0 ? round : other, col = blockIdx.y == 0 ? other : round;
  for (int e = threadIdx.x; e < AREA; e += WIDE) {
    own[e] = element(padded, side, row, col, e);
    pivot[e] = element(padded, side, round, round, e);
  }
  if (blockIdx.y == 0)
    step_by_step(own, pivot, own);
  else
    step_by_step(own, own, pivot);
  for (int e = threadIdx.x; e < AREA; e += WIDE) element(padded, side, row, col, e) = own[e];
}

__global__ void third_phase(int* padded, int side, int round) {
  __shared__ int left[TILE][TILE], right[TILE][TILE];
  const int tiles = side / TILE;
  for (int tile = blockIdx.x; tile < tiles * tiles; tile += gridDim.x) {
    const int row = tile / tiles, col = tile % tiles;
    if (row == round || col == round) continue;
    __syncthreads();  // The last tile's factors may still be being read.
    for (int e = threadIdx.x; e < AREA; e += THREADS) {
      left[e / TILE][e % TILE] = element(padded, side, row, round, e);
      right[e / TILE][e % TILE] = element(padded, side, round, col, e);
    }
    __syncthreads();  // Other threads loaded most of what this one reads.
    for (int e = threadIdx.x; e < AREA / 4; e += THREADS) {
      int best[4];
      for (int q = 0; q < 4; ++q) best[q] = element(padded, side, row, col, e + q * AREA / 4);
      for (int k = 0; k < TILE; ++k) {
        for (int q = 0; q < 4; ++q) best[q] = min(best[q], left[e / TILE + q * TILE / 4][k] + right[k][e % TILE]);
      }
      for (int q = 0; q < 4; ++q) element(padded, side, row, col, e + q * AREA / 4) = best[q];
    }
  }
}

extern "C" void solve(const int* weight, int* distance, int n) {
  const int tiles = (n + TILE - 1) / TILE, side = tiles * TILE;
  int* padded;
  cudaMallocAsync(&padded, sizeof(int) * side * side, 0);
  pad<<<dim3(tiles, side), TILE>>>(weight, padded, n, side);
  for (int round = 0; round < tiles; ++round) {
    first_phase<<<1, WIDE>>>(padded, side, round);
    second_phase<<<dim3(tiles, 2), WIDE>>>(padded, side, round);
    third_phase<<<std::min(BLOCKS, tiles * tiles), THREADS>>>(padded, side, round);
  }
  unpad<<<dim3(tiles, n), TILE>>>(padded, distance, n, side);
  cudaFreeAsync(padded, 0);
}
