// expect: misaligned
// Padding each row by two halves keeps every pair aligned, but not the 16 bytes that wmma needs.
#include <mma.h>

using namespace nvcuda::wmma;

__global__ void load(half* out) {
  __shared__ __align__(32) half tile[16][18];
  for (int i = threadIdx.x; i < 16 * 18; i += 32) tile[i / 18][i % 18] = i;
  __syncwarp();
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  load_matrix_sync(a, tile[0], 18);  // <- here
  out[threadIdx.x] = a.x[2];
}

int main() {
  half* out = nullptr;
  cudaMalloc(&out, 32 * sizeof(half));
  load<<<1, 32>>>(out);
  return cudaDeviceSynchronize();
}
