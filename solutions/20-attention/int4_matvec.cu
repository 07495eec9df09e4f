// int4_matvec: a block takes four rows. At each step a thread widens eight elements of x, and multiplies them by one
// word of weights from each row. The weights are unpacked in registers, and never stored.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

constexpr int WARP = 32;
constexpr int WARPS = 4;
constexpr int THREADS = WARPS * WARP;
constexpr int ROWS = 4;     // for one block
constexpr int NIBBLES = 8;  // in a word
constexpr int GROUP = 128;  // columns that share a scale
constexpr unsigned ALL_LANES = 0xffffffff;

// This needs no conversion. Floats from 2^23 on are 1 apart, so with the nibble as its low bits, this one is
// 2^23 + nibble.
__device__ float centred(unsigned nibble) { return __uint_as_float(0x4b000000 | nibble) - (0x1p23f + 8); }

__global__ void multiply(const unsigned* words, const half* scales, const uint4* x, half* y, int rows, int cols) {
  const int first = blockIdx.x * ROWS;
  float sums[ROWS] = {};
  for (int word = threadIdx.x; word < cols / NIBBLES; word += THREADS) {
    const uint4 bits = x[word];
    float inputs[NIBBLES];
    for (int i = 0; i < NIBBLES; ++i) inputs[i] = __half2float(reinterpret_cast<const half*>(&bits)[i]);

    for (int r = 0; r < ROWS; ++r) {
      // Repeating the last row needs no branch, so the four loads can be in flight together.
      const int at = min(first + r, rows - 1) * (cols / NIBBLES) + word;
      const unsigned packed = words[at];
      float dot = 0.0f;
      for (int i = 0; i < NIBBLES; ++i) dot += centred(packed >> 4 * i & 15) * inputs[i];
      sums[r] += dot * __half2float(scales[at / (GROUP / NIBBLES)]);
    }
  }

  __shared__ float warp_sums[ROWS][WARPS];
  for (int r = 0; r < ROWS; ++r) {
    for (int step = WARP / 2; step > 0; step /= 2) sums[r] += __shfl_xor_sync(ALL_LANES, sums[r], step);
    if (threadIdx.x % WARP == 0) warp_sums[r][threadIdx.x / WARP] = sums[r];
  }
  __syncthreads();  // A row's thread reads the sums of every warp.

  const int row = first + threadIdx.x;
  if (threadIdx.x < ROWS && row < rows) {
    float sum = 0.0f;
    for (const float part : warp_sums[threadIdx.x]) sum += part;
    y[row] = __float2half(sum);
  }
}

extern "C" void solve(const unsigned char* weights, const half* scales, const half* x, half* y, int rows, int cols) {
  multiply<<<(rows + ROWS - 1) / ROWS, THREADS>>>(reinterpret_cast<const unsigned*>(weights), scales,
                                                  reinterpret_cast<const uint4*>(x), y, rows, cols);
}
