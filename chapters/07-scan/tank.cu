// The level of a tank that cannot fall below empty, as a scan: first rightly, and then with the operands swapped.
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <initializer_list>

constexpr int DAYS = 8;
constexpr unsigned DAY_LANES = (1u << DAYS) - 1;

// Turns a level into max(level + change, least).
struct Effect {
  int change, least;
};

__device__ Effect then(Effect earlier, Effect later) {
  return {earlier.change + later.change, max(earlier.least + later.change, later.least)};
}

__global__ void find_levels(const int* changes, int* levels, bool swapped) {
  const int day = threadIdx.x;
  Effect effect = {changes[day], 0};
  for (int distance = 1; distance < DAYS; distance *= 2) {
    const Effect earlier = {__shfl_up_sync(DAY_LANES, effect.change, distance),
                            __shfl_up_sync(DAY_LANES, effect.least, distance)};
    if (day >= distance) effect = swapped ? then(effect, earlier) : then(earlier, effect);
  }
  levels[day] = max(effect.change, effect.least);  // The tank starts empty.
}

void print(const char* name, const int* numbers) {
  printf("%-8s", name);
  for (int day = 0; day < DAYS; ++day) printf("%3d", numbers[day]);
  printf("\n");
}

int main() {
  constexpr int CHANGES[DAYS] = {3, -5, 2, 4, -1, -9, 6, 1};
  int* changes;
  if (cudaMallocManaged(&changes, 2 * sizeof CHANGES) != cudaSuccess) return 1;
  int* levels = changes + DAYS;
  std::copy_n(CHANGES, DAYS, changes);
  print("changes", changes);

  int level = 0;
  for (int day = 0; day < DAYS; ++day) levels[day] = level = std::max(level + changes[day], 0);
  print("loop", levels);

  for (const bool swapped : {false, true}) {
    find_levels<<<1, DAYS>>>(changes, levels, swapped);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
    print(swapped ? "swapped" : "scan", levels);
  }
  cudaFree(changes);
}
