// One warp numbers the repeats of each letter in a word.
#include <cuda_runtime.h>

#include <cstdio>

constexpr int LENGTH = 11;
__constant__ char word[32] = "abracadabra";

__global__ void count_repeats(int* earlier, int* in_all) {
  const unsigned alike = __match_any_sync(0xffffffff, word[threadIdx.x]);
  const unsigned lower_lanes = (1u << threadIdx.x) - 1;
  earlier[threadIdx.x] = __popc(alike & lower_lanes);
  in_all[threadIdx.x] = __popc(alike);
}

void print(const char* title, const int* numbers) {
  printf("%s", title);
  for (int i = 0; i < LENGTH; ++i) printf(" %d", numbers[i]);
  printf("\n");
}

int main() {
  int *earlier, *in_all;
  cudaMallocManaged(&earlier, 32 * sizeof(int));
  cudaMallocManaged(&in_all, 32 * sizeof(int));
  count_repeats<<<1, 32>>>(earlier, in_all);
  cudaDeviceSynchronize();
  printf("letter:  a b r a c a d a b r a\n");
  print("earlier:", earlier);
  print("in all: ", in_all);
  cudaFree(earlier);
  cudaFree(in_all);
}
