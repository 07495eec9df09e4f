// An allocation outlives the program.
#include <cuda_runtime.h>

__global__ void number(int* out) { out[threadIdx.x] = threadIdx.x; }

int main() {
  int* out;
  cudaMalloc(&out, 32 * sizeof(int));
  number<<<1, 32>>>(out);
}
