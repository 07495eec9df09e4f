// For each element of a ragged array: which list is it in, and how far along?
#include <cuda_runtime.h>

#include <cstdio>

constexpr int LISTS = 4, ELEMENTS = 5;
__constant__ int bounds[LISTS + 1] = {0, 3, 3, 3, 5};

__global__ void locate(int2* places) {
  const int element = threadIdx.x;
  int at_or_before = 0, beyond = LISTS;  // bounds[at_or_before] <= element < bounds[beyond], throughout
  while (beyond - at_or_before > 1) {
    const int probe = (at_or_before + beyond) / 2;
    if (bounds[probe] <= element) {
      at_or_before = probe;
    } else {
      beyond = probe;
    }
  }
  places[element] = {at_or_before, element - bounds[at_or_before]};
}

int main() {
  int2* places;
  cudaMallocManaged(&places, ELEMENTS * sizeof(int2));
  locate<<<1, ELEMENTS>>>(places);
  cudaDeviceSynchronize();
  for (int i = 0; i < ELEMENTS; ++i) printf("element %d: list %d, place %d\n", i, places[i].x, places[i].y);
  cudaFree(places);
}
