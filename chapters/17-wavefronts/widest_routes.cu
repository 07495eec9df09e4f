// The heaviest lorry that can drive from each town to each other one, given the limit of every road.
// It runs Floyd-Warshall tile by tile, in two orders, and compares each result with the plain algorithm's.
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <vector>

constexpr int TILE = 8;
constexpr int TILES = 4;
constexpr int TOWNS = TILE * TILES;

// Lets the routes of one tile go through the towns of the pivot tile.
__global__ void widen(int (*limit)[TOWNS], int tile_row, int tile_col, int pivot) {
  const int from = tile_row * TILE + threadIdx.y, to = tile_col * TILE + threadIdx.x;
  for (int via = pivot * TILE; via < (pivot + 1) * TILE; ++via) {
    const int through = min(limit[from][via], limit[via][to]);
    if (through > limit[from][to]) limit[from][to] = through;
    __syncthreads();  // In the pivot's row and column, the next step reads what this one wrote.
  }
}

void widen_tile(int (*limit)[TOWNS], int row, int col, int pivot) {
  widen<<<1, dim3(TILE, TILE)>>>(limit, row, col, pivot);
}

void in_reading_order(int (*limit)[TOWNS], int pivot) {
  for (int tile = 0; tile < TILES * TILES; ++tile) widen_tile(limit, tile / TILES, tile % TILES, pivot);
}

void in_three_phases(int (*limit)[TOWNS], int pivot) {
  for (int phase = 0; phase < 3; ++phase) {
    for (int row = 0; row < TILES; ++row) {
      for (int col = 0; col < TILES; ++col) {
        if ((row != pivot) + (col != pivot) == phase) widen_tile(limit, row, col, pivot);
      }
    }
  }
}

int main() {
  // A one-way ring road that visits the towns out of order. A limit of 0 means no road.
  std::vector<int> roads(TOWNS * TOWNS);
  for (int town = 0; town < TOWNS; ++town) roads[town * TOWNS + (5 * town + 3) % TOWNS] = 10 + town * 7 % 31;

  std::vector<int> right = roads;
  for (int via = 0; via < TOWNS; ++via) {
    for (int i = 0; i < TOWNS * TOWNS; ++i)
      right[i] = std::max(right[i], std::min(right[i / TOWNS * TOWNS + via], right[via * TOWNS + i % TOWNS]));
  }

  const size_t bytes = roads.size() * sizeof(int);
  int(*limit)[TOWNS];
  cudaMalloc(&limit, bytes);
  for (const bool phased : {false, true}) {
    cudaMemcpy(limit, roads.data(), bytes, cudaMemcpyHostToDevice);
    for (int pivot = 0; pivot < TILES; ++pivot) (phased ? in_three_phases : in_reading_order)(limit, pivot);
    std::vector<int> found(roads.size());
    cudaMemcpy(found.data(), limit, bytes, cudaMemcpyDeviceToHost);
    int wrong = 0;
    for (int i = 0; i < TOWNS * TOWNS; ++i) wrong += found[i] != right[i];
    std::printf("%s: %d of %d wrong\n", phased ? "three phases" : "reading order", wrong, TOWNS * TOWNS);
  }
  cudaFree(limit);
}
