// Keys as strings of four digits, and a kernel that counts all four in one reading of the keys.
#pragma once

#include <cuda_runtime.h>

namespace radix {

constexpr int BITS = 8;
constexpr int DIGITS = 1 << BITS;
constexpr int PASSES = 32 / BITS;
constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffff, SIGN = 0x80000000;

/// Flipping the sign of a positive float, and every bit of a negative one, gives integers in the floats' order.
__device__ inline unsigned encode(unsigned bits) { return bits ^ (int(bits) >> 31 | SIGN); }
__device__ inline unsigned decode(unsigned key) { return key ^ (int(~key) >> 31 | SIGN); }

/// Byte `pass` of a key, in one instruction: it picks that byte, and three from the zero.
__device__ inline unsigned digit_of(unsigned key, int pass) { return __byte_perm(key, 0, 0x4440 + pass); }

constexpr int COUNT_THREADS = PASSES * DIGITS;
constexpr int COUNT_LOADS = 4;  // of 16 bytes, that a thread has in flight
constexpr int COPIES = 16;      // of each counter, side by side, so that at most two lanes want the same bank
constexpr int COUNT_SHARED_BYTES = PASSES * DIGITS * COPIES * sizeof(unsigned);

/// Adds to totals[pass * DIGITS + digit] how many keys have that digit. On the way it clears `words` words of `board`.
/// Keys that are FLOATS are encoded first.
template <bool FLOATS>
__global__ void __launch_bounds__(COUNT_THREADS)
    count_digits(const unsigned* keys, int n, unsigned* totals, unsigned* board, int words) {
  extern __shared__ unsigned copies[];
  const int first = blockIdx.x * COUNT_THREADS + threadIdx.x, stride = gridDim.x * COUNT_THREADS;
  for (int i = first; i < words; i += stride) board[i] = 0;
  for (int i = 0; i < COPIES; ++i) copies[i * COUNT_THREADS + threadIdx.x] = 0;
  __syncthreads();  // No thread may add to a counter before it is cleared.

  const auto count = [&](unsigned bits) {
    const unsigned key = FLOATS ? encode(bits) : bits;
#pragma unroll
    for (int pass = 0; pass < PASSES; ++pass)
      atomicAdd(&copies[(pass * DIGITS + digit_of(key, pass)) * COPIES + threadIdx.x % COPIES], 1);
  };
  for (int i = first; i < n / 4; i += COUNT_LOADS * stride) {
    uint4 quads[COUNT_LOADS] = {};
#pragma unroll
    for (int j = 0; j < COUNT_LOADS; ++j)
      if (i + j * stride < n / 4) quads[j] = reinterpret_cast<const uint4*>(keys)[i + j * stride];
#pragma unroll
    for (int j = 0; j < COUNT_LOADS; ++j)
      if (i + j * stride < n / 4) count(quads[j].x), count(quads[j].y), count(quads[j].z), count(quads[j].w);
  }
  if (first < n % 4) count(keys[n - 1 - first]);
  __syncthreads();  // No counter may be read while others still add to it.

  // Lanes start at different copies, which keeps them in different banks.
  unsigned total = 0;
  for (int i = 0; i < COPIES; ++i) total += copies[threadIdx.x * COPIES + (threadIdx.x / 2 + i) % COPIES];
  if (total > 0) atomicAdd(&totals[threadIdx.x], total);
}

}  // namespace radix
