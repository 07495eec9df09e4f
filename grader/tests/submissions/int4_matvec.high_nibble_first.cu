// expect: wrong-result
// The two weights of each byte are swapped.
#include <cuda_fp16.h>

__global__ void multiply(const unsigned char* weights, const half* scales, const half* x, half* y, int cols) {
  float sum = 0.0f;
  for (int col = threadIdx.x; col < cols; col += 32) {
    const int at = blockIdx.x * cols + col, nibble = weights[at / 2] >> (4 - col % 2 * 4) & 15;
    sum += (nibble - 8) * __half2float(scales[at / 128]) * __half2float(x[col]);
  }
  for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(0xffffffff, sum, step);
  if (threadIdx.x == 0) y[blockIdx.x] = sum;
}

extern "C" void solve(const unsigned char* weights, const half* scales, const half* x, half* y, int rows, int cols) {
  multiply<<<rows, 32>>>(weights, scales, x, y, cols);
}
