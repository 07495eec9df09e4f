// Blocks take one pair of tiles after another into shared memory, where one thread counts each player's wins.
// variant: BLOCKS=65536 THREADS=128; sound
// variant: BLOCKS=65536 THREADS=1; slow: idle lanes
// variant: BLOCKS=32 THREADS=128; slow: too few warps
#include <algorithm>

constexpr int BLOCKS = 65536;
constexpr int THREADS = 128;
constexpr int TILE = 32;

__global__ void count_wins(const int* score, int* wins, int n, int tiles) {
  __shared__ int own[TILE][TILE + 1], replies[TILE][TILE + 1];
  for (int tile = blockIdx.x; tile < tiles * tiles; tile += gridDim.x) {
    const int player = tile / tiles * TILE, rival = tile % tiles * TILE;
#pragma unroll 8
    for (int done = 0; done < TILE * TILE; done += THREADS) {
      const int y = (done + threadIdx.x) / TILE, x = (done + threadIdx.x) % TILE;
      own[y][x] = player + y < n && rival + x < n ? score[(player + y) * n + rival + x] : 0;
      replies[y][x] = rival + y < n && player + x < n ? score[(rival + y) * n + player + x] : 0;
    }
    __syncthreads();  // A player's games were loaded by other threads.
    for (int p = threadIdx.x; p < TILE && player + p < n; p += THREADS) {
      int count = 0;
      for (int r = 0; r < TILE; ++r) count += own[p][r] > replies[r][p];
      atomicAdd(&wins[player + p], count);
    }
    __syncthreads();  // The next tiles must not replace these while they are being read.
  }
}

extern "C" void solve(const int* score, int* wins, int n) {
  const int tiles = (n + TILE - 1) / TILE;
  cudaMemsetAsync(wins, 0, n * sizeof(int));
  count_wins<<<std::min(BLOCKS, tiles * tiles), THREADS>>>(score, wins, n, tiles);
}
