// Pointer jumping: every link of a chain finds the chain's first link.
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>

constexpr int LINKS = 1000;

__global__ void skip_one(const int* ahead, int* further) { further[threadIdx.x] = ahead[ahead[threadIdx.x]]; }

int main() {
  int* memory;
  if (cudaMallocManaged(&memory, 2 * sizeof(int) * LINKS) != cudaSuccess) return 1;
  int *ahead = memory, *further = memory + LINKS;
  for (int link = 0; link < LINKS; ++link) ahead[link] = std::max(link - 1, 0);
  int rounds = 0;
  for (; std::count(ahead, ahead + LINKS, 0) < LINKS; ++rounds) {
    skip_one<<<1, LINKS>>>(ahead, further);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
    std::swap(ahead, further);
  }
  printf("%d links point at the first after %d rounds\n", LINKS, rounds);
  cudaFree(memory);
}
