// fix_slow, the timid repair: a thread for each player needs no atomics and no shared memory, and fills no GPU.
#include <cuda_runtime.h>

constexpr int THREADS = 256;

__global__ void count_wins(const int* score, int* wins, int n) {
  const int player = blockIdx.x * THREADS + threadIdx.x;
  if (player >= n) return;
  int count = 0;
  for (int rival = 0; rival < n; ++rival) count += score[player * n + rival] > score[rival * n + player];
  wins[player] = count;
}

extern "C" void solve(const int* score, int* wins, int n) {
  count_wins<<<(n + THREADS - 1) / THREADS, THREADS>>>(score, wins, n);
}
