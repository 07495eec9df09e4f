// The launch has more threads than the kernel allows for.
#include <cassert>

__global__ void number(int* out, int n) {
  assert(threadIdx.x < n);
  out[threadIdx.x] = threadIdx.x;
}

int main() {
  const int n = 31;
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  number<<<1, 32>>>(out, n);
  cudaFree(out);
}
