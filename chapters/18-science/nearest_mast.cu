// The squared distance from each square of a map to the nearest radio mast. A thread takes several squares of a column.
#include <cuda_runtime.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <vector>

constexpr int SIDE = 64;
constexpr int MASTS = 20;
constexpr int RUN = 4;

__global__ void nearest(const int2* masts, int* map) {
  const int x = threadIdx.x, top = blockIdx.x * RUN;
  int best[RUN];
  for (int r = 0; r < RUN; ++r) best[r] = INT_MAX;
  for (int m = 0; m < MASTS; ++m) {
    const int2 mast = masts[m];
    const int common = (x - mast.x) * (x - mast.x);
    for (int r = 0; r < RUN; ++r) {
      const int dy = top + r - mast.y;
      best[r] = min(best[r], dy * dy + common);
    }
  }
  for (int r = 0; r < RUN; ++r) map[(top + r) * SIDE + x] = best[r];
}

int main() {
  std::vector<int2> masts(MASTS);
  for (int m = 0; m < MASTS; ++m) masts[m] = make_int2(m * 23 % SIDE, m * m * 5 % SIDE);
  int2* gpu_masts;
  int* gpu_map;
  cudaMalloc(&gpu_masts, MASTS * sizeof(int2));
  cudaMalloc(&gpu_map, sizeof(int) * SIDE * SIDE);
  cudaMemcpy(gpu_masts, masts.data(), MASTS * sizeof(int2), cudaMemcpyHostToDevice);
  nearest<<<SIDE / RUN, SIDE>>>(gpu_masts, gpu_map);
  std::vector<int> map(SIDE * SIDE);
  cudaMemcpy(map.data(), gpu_map, sizeof(int) * SIDE * SIDE, cudaMemcpyDeviceToHost);
  cudaFree(gpu_masts);
  cudaFree(gpu_map);

  int wrong = 0;
  for (int i = 0; i < SIDE * SIDE; ++i) {
    const int x = i % SIDE, y = i / SIDE;
    int best = INT_MAX;
    for (const int2 mast : masts) best = std::min(best, (x - mast.x) * (x - mast.x) + (y - mast.y) * (y - mast.y));
    wrong += map[i] != best;
  }
  std::printf("%d squares are wrong\n", wrong);
  return wrong == 0 ? 0 : 1;
}
