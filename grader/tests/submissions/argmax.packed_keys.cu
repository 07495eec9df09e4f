// expect: goals
// A value and its column are packed into one integer, whose maximum is taken with a shared-memory atomic.
#include <cuda_runtime.h>

__global__ void locate_maxima(const float* x, int* index, int cols) {
  __shared__ unsigned long long best;
  if (threadIdx.x == 0) best = 0;
  __syncthreads();
  unsigned long long mine = 0;
  for (unsigned col = threadIdx.x; col < cols; col += blockDim.x) {
    const unsigned bits = __float_as_uint(x[blockIdx.x * cols + col]);
    const unsigned long long ordered = bits >> 31 ? ~bits : bits | 0x80000000;
    mine = max(mine, ordered << 32 | ~col);
  }
  atomicMax(&best, mine);
  __syncthreads();
  if (threadIdx.x == 0) index[blockIdx.x] = ~static_cast<unsigned>(best);
}

extern "C" void solve(const float* x, int* index, int rows, int cols) { locate_maxima<<<rows, 64>>>(x, index, cols); }
