// expect: misses a goal
// misses: coalesced
// The lanes of a warp load the tile from 32 different rows.
#include <cuda_runtime.h>

constexpr int TILE = 32;
constexpr int BLOCK_HEIGHT = 8;
constexpr int STRIP = 8 * TILE;

// points[p][r] is what the tile's player p scored against its rival r.
// The spare column puts the words of a column in 32 different banks.
using Points = int[TILE][TILE + 1];

__device__ void load_points(Points& points, const int* score, int first_player, int first_rival, int n) {
  for (int turn = 0; turn < TILE; turn += BLOCK_HEIGHT) {
    const int p = threadIdx.x;
    const int r = turn + threadIdx.y;
    const int player = first_player + p;
    const int rival = first_rival + r;
    if (player < n && rival < n) points[p][r] = score[player * n + rival];
  }
}

// A block judges the games of 32 players against a strip of rivals, a tile at a time.
__global__ void count_wins(const int* score, int* wins, int n) {
  __shared__ Points points;
  const int first_player = blockIdx.x * TILE;
  const int p = threadIdx.x;
  const int player = first_player + p;
  const int end = min(n, static_cast<int>(blockIdx.y + 1) * STRIP);

  int count = 0;
  for (int first_rival = blockIdx.y * STRIP; first_rival < end; first_rival += TILE) {
    load_points(points, score, first_player, first_rival, n);
    __syncthreads();  // No thread may read the tile before the block has loaded it all.
    for (int turn = 0; turn < TILE; turn += BLOCK_HEIGHT) {
      const int r = turn + threadIdx.y;
      const int rival = first_rival + r;
      if (player < n && rival < n && points[p][r] > score[rival * n + player]) ++count;
    }
    __syncthreads();  // The next tile must not replace this one while it is being read.
  }
  if (count > 0) atomicAdd(&wins[player], count);
}

extern "C" void solve(const int* score, int* wins, int n) {
  const dim3 grid((n + TILE - 1) / TILE, (n + STRIP - 1) / STRIP);
  cudaMemsetAsync(wins, 0, n * sizeof(int));
  count_wins<<<grid, dim3(TILE, BLOCK_HEIGHT)>>>(score, wins, n);
}
