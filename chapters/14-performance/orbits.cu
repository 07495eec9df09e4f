// Tests scattered points for membership of the Mandelbrot set, and counts how the order of the points fills the warps.
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <random>
#include <vector>

constexpr int N = 4096;
constexpr int THREADS = 256;
constexpr int WARP = 32;
constexpr int MOST_TURNS = 500;
constexpr int FEW_TURNS = 20;

__global__ void count_turns(const float2* points, int* turns) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float2 c = points[i];
  float2 z = c;
  int turn = 0;
  for (; turn < MOST_TURNS && z.x * z.x + z.y * z.y < 4; ++turn) z = {z.x * z.x - z.y * z.y + c.x, 2 * z.x * z.y + c.y};
  turns[i] = turn;
}

// Slow points fill the result from its start, and quick ones from its end. Both counts start at 0.
__global__ void group(const float2* points, const int* turns, float2* grouped, int* slow, int* quick) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int place = turns[i] > FEW_TURNS ? atomicAdd(slow, 1) : N - 1 - atomicAdd(quick, 1);
  grouped[place] = points[i];
}

// Returns the share of the lanes' turns that were of use.
double busy_share(const float2* points, int* turns) {
  count_turns<<<N / THREADS, THREADS>>>(points, turns);
  std::vector<int> counts(N);
  cudaMemcpy(counts.data(), turns, N * sizeof(int), cudaMemcpyDeviceToHost);
  double used = 0, paid = 0;
  for (const int count : counts) used += count;
  for (auto warp = counts.begin(); warp != counts.end(); warp += WARP)
    paid += WARP * *std::max_element(warp, warp + WARP);
  return used / paid;
}

int main() {
  std::mt19937 random;
  const auto coordinate = [&] { return static_cast<float>(random() % 4096) / 1024 - 2; };
  std::vector<float2> scattered(N);
  for (float2& point : scattered) point = {coordinate(), coordinate()};

  float2 *points, *grouped;
  int *turns, *counts;
  cudaMalloc(&points, N * sizeof(float2));
  cudaMalloc(&grouped, N * sizeof(float2));
  cudaMalloc(&turns, N * sizeof(int));
  cudaMalloc(&counts, 2 * sizeof(int));
  cudaMemcpy(points, scattered.data(), N * sizeof(float2), cudaMemcpyHostToDevice);
  cudaMemset(counts, 0, 2 * sizeof(int));

  std::printf("as they come: %.0f %% of lanes are busy\n", 100 * busy_share(points, turns));
  group<<<N / THREADS, THREADS>>>(points, turns, grouped, &counts[0], &counts[1]);
  std::printf("in two groups: %.0f %% of lanes are busy\n", 100 * busy_share(grouped, turns));

  cudaFree(points);
  cudaFree(grouped);
  cudaFree(turns);
  cudaFree(counts);
}
