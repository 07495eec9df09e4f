// Blocks take one row after another. A thread takes a word at a time, converts its nibbles, and adds its sum to a tree.
// variant: BLOCKS=32768 THREADS=128; sound
// variant: BLOCKS=32768 THREADS=2; slow: idle lanes
// variant: BLOCKS=64 THREADS=128; slow: too few warps
#include <cuda_fp16.h>

#include <algorithm>

constexpr int BLOCKS = 32768;
constexpr int THREADS = 128;

struct __align__(16) Eight {
  half values[8];
};

__global__ void multiply(const unsigned* weights, const half* scales, const Eight* x, half* y, int rows, int words) {
  __shared__ float partial[THREADS];
  for (int row = blockIdx.x; row < rows; row += gridDim.x) {
    float sum = 0.0f;
    for (int word = threadIdx.x; word < words; word += THREADS) {
      const unsigned packed = weights[row * words + word];
      const Eight inputs = x[word];
      float dot = 0.0f;
      for (int i = 0; i < 8; ++i) dot += (static_cast<int>(packed >> 4 * i & 15) - 8) * __half2float(inputs.values[i]);
      sum += dot * __half2float(scales[(row * words + word) / 16]);
    }
    partial[threadIdx.x] = sum;
    for (int stride = THREADS / 2; stride > 0; stride /= 2) {
      __syncthreads();  // This round reads what the last one wrote.
      if (threadIdx.x < stride) partial[threadIdx.x] += partial[threadIdx.x + stride];
    }
    if (threadIdx.x == 0) y[row] = __float2half(partial[0]);
    __syncthreads();  // The next row must not overwrite sums that are still to be read.
  }
}

extern "C" void solve(const unsigned char* weights, const half* scales, const half* x, half* y, int rows, int cols) {
  multiply<<<std::min(BLOCKS, rows), THREADS>>>(reinterpret_cast<const unsigned*>(weights), scales,
                                                reinterpret_cast<const Eight*>(x), y, rows, cols / 8);
}
