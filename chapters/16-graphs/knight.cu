// How many moves does a knight need to reach each square of a large board? A breadth-first search with a frontier.
#include <cuda_runtime.h>

#include <cstdio>
#include <utility>

constexpr int SIDE = 100;
constexpr int SQUARES = SIDE * SIDE;
constexpr int MOVES = 8;
constexpr int THREADS = 256;
constexpr int UNSEEN = -1;

struct Frontier {
  int size;
  int squares[SQUARES];
};

struct Board {
  int moves_to[SQUARES];
  Frontier frontiers[2];
};

// Returns the square that a move leads to if this thread is the first to get there, and otherwise -1.
__device__ int claim(int square, int move, int* moves_to, int moves) {
  const int across = (move & 1 ? 1 : -1) * (move & 4 ? 1 : 2);
  const int down = (move & 2 ? 1 : -1) * (move & 4 ? 2 : 1);
  const int x = square % SIDE + across, y = square / SIDE + down;
  if (x < 0 || x >= SIDE || y < 0 || y >= SIDE) return -1;
  const bool is_first = atomicCAS(&moves_to[y * SIDE + x], UNSEEN, moves) == UNSEEN;
  return is_first ? y * SIDE + x : -1;
}

__global__ void jump(const Frontier* now, Frontier* next, int* moves_to, int moves) {
  const int i = blockIdx.x * THREADS + threadIdx.x;
  if (i >= now->size * MOVES) return;
  const int found = claim(now->squares[i / MOVES], i % MOVES, moves_to, moves);
  if (found >= 0) next->squares[atomicAdd(&next->size, 1)] = found;
}

__global__ void jump_privately(const Frontier* now, Frontier* next, int* moves_to, int moves) {
  __shared__ int block_size, block_start;
  if (threadIdx.x == 0) block_size = 0;
  __syncthreads();  // No thread may count before the counter is cleared.

  const int i = blockIdx.x * THREADS + threadIdx.x;
  const int found = i < now->size * MOVES ? claim(now->squares[i / MOVES], i % MOVES, moves_to, moves) : -1;
  const int place = found >= 0 ? atomicAdd(&block_size, 1) : 0;
  __syncthreads();  // Thread 0 must see the whole count.

  if (threadIdx.x == 0) block_start = atomicAdd(&next->size, block_size);
  __syncthreads();  // No thread may read the start before thread 0 has it.
  if (found >= 0) next->squares[block_start + place] = found;
}

int main() {
  Board* board;
  if (cudaMallocManaged(&board, sizeof(Board)) != cudaSuccess) return 1;
  for (const bool privately : {false, true}) {
    for (int& moves : board->moves_to) moves = UNSEEN;
    Frontier *now = &board->frontiers[0], *next = &board->frontiers[1];
    board->moves_to[0] = now->squares[0] = 0;
    now->size = 1;
    int atomics = 0;
    for (int moves = 1; now->size > 0; ++moves) {
      const int blocks = (now->size * MOVES + THREADS - 1) / THREADS;
      next->size = 0;
      (privately ? jump_privately : jump)<<<blocks, THREADS>>>(now, next, board->moves_to, moves);
      if (cudaDeviceSynchronize() != cudaSuccess) return 1;
      atomics += privately ? blocks : next->size;
      std::swap(now, next);
    }
    printf("%s: %d moves to the far corner, %d atomics on the frontier's size\n",
           privately ? "by blocks" : "by threads", board->moves_to[SQUARES - 1], atomics);
  }
  cudaFree(board);
}
