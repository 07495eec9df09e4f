// Counts the pairs of cars on a road that are close to each other, by sorting the cars into stretches of road.
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

constexpr int CARS = 1024;
constexpr int CLOSE = 50;  // Metres, and also the length of a stretch.
constexpr int STRETCHES = 200;

struct Road {
  int place[CARS];
  int size[STRETCHES];
  int start[STRETCHES + 1];
  int sorted[CARS];
  int tried, close;
};

// One block does it all, so a barrier separates the steps. With many blocks, each step is a launch.
__global__ void count_close(Road* road) {
  const int car = threadIdx.x, place = road->place[car], stretch = place / CLOSE;
  const int rank = atomicAdd(&road->size[stretch], 1);
  __syncthreads();  // No size is known until every car has been counted.

  if (car == 0) {
    for (int s = 0; s < STRETCHES; ++s) road->start[s + 1] = road->start[s] + road->size[s];
  }
  __syncthreads();  // One thread wrote the starts.

  road->sorted[road->start[stretch] + rank] = place;
  __syncthreads();  // Each car reads the places that others stored.

  const int first = road->start[max(stretch - 1, 0)], end = road->start[min(stretch + 2, STRETCHES)];
  int close = 0;
  for (int other = first; other < end; ++other) close += abs(road->sorted[other] - place) < CLOSE;
  atomicAdd(&road->tried, end - first);
  atomicAdd(&road->close, close);
}

int main() {
  Road road = {};
  unsigned state = 1;
  for (int& place : road.place) {
    state = state * 1664525 + 1013904223;
    place = (state >> 8) % (STRETCHES * CLOSE);
  }
  int close = 0;
  for (const int one : road.place) {
    for (const int other : road.place) close += std::abs(one - other) < CLOSE;
  }

  Road* on_gpu;
  cudaMalloc(&on_gpu, sizeof road);
  cudaMemcpy(on_gpu, &road, sizeof road, cudaMemcpyHostToDevice);
  count_close<<<1, CARS>>>(on_gpu);
  cudaMemcpy(&road, on_gpu, sizeof road, cudaMemcpyDeviceToHost);
  cudaFree(on_gpu);
  // Each car met itself once, and each pair was met from both sides.
  std::printf("every pair: %d tests find %d close pairs\n", CARS * CARS, (close - CARS) / 2);
  std::printf("with bins: %d tests find %d close pairs\n", road.tried, (road.close - CARS) / 2);
}
