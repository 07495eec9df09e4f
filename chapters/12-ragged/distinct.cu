// How many different remainders do the squares leave when they are divided by 1,009? A hash table finds out.
#include <cuda_runtime.h>

#include <cstdio>

constexpr unsigned DIVISOR = 1009, PLACE_BITS = 11, PLACES = 1 << PLACE_BITS;
constexpr unsigned EMPTY = 0xffffffff;

// Returns whether this thread was the one to put the key in the set.
__device__ bool add_to_set(unsigned* set, unsigned key) {
  unsigned place = key * 0x9e3779b9 >> (32 - PLACE_BITS);
  while (true) {
    const unsigned was = atomicCAS(&set[place], EMPTY, key);
    if (was == EMPTY) return true;
    if (was == key) return false;
    place = (place + 1) % PLACES;
  }
}

__global__ void count_remainders(unsigned* set, int* different) {
  if (add_to_set(set, threadIdx.x * threadIdx.x % DIVISOR)) atomicAdd(different, 1);
}

int main() {
  unsigned* set;
  int* different;
  cudaMalloc(&set, PLACES * sizeof(unsigned));
  cudaMemset(set, 0xff, PLACES * sizeof(unsigned));
  cudaMallocManaged(&different, sizeof(int));
  *different = 0;
  count_remainders<<<1, DIVISOR>>>(set, different);
  cudaDeviceSynchronize();
  printf("%u squares leave %d different remainders\n", DIVISOR, *different);
  cudaFree(set);
  cudaFree(different);
}
