// One warp takes the spaces out of 32 characters.
#include <cuda_runtime.h>

#include <cstdio>
#include <cstring>

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffff;

__global__ void drop_spaces(const char* text, char* packed) {
  const char letter = text[threadIdx.x];
  const unsigned votes = __ballot_sync(ALL_LANES, letter != ' ');
  const unsigned below_me = (1u << threadIdx.x) - 1;
  if (letter != ' ') packed[__popc(votes & below_me)] = letter;
  if (threadIdx.x == 0) packed[__popc(votes)] = '\0';
}

int main() {
  char *text, *packed;
  if (cudaMallocManaged(&text, WARP + 1) != cudaSuccess || cudaMallocManaged(&packed, WARP + 1) != cudaSuccess)
    return 1;
  memcpy(text, "each lane counts the votes below", WARP + 1);
  drop_spaces<<<1, WARP>>>(text, packed);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  printf("%s\n%s\n", text, packed);
  cudaFree(text);
  cudaFree(packed);
}
