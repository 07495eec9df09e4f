// top_k: a block finds its row's k-th largest element by radix selection, gathers the k winners, and orders only those.
#include <cuda_runtime.h>

constexpr int THREADS = 1024;
constexpr int BITS = 8;
constexpr int DIGITS = 1 << BITS;
constexpr int MAX_K = 256;

// Flipping the sign of a positive float, and every bit of a negative one, gives integers in the floats' order.
__device__ unsigned key_of(float value) {
  const unsigned bits = __float_as_uint(value);
  return bits >> 31 ? ~bits : bits | 0x80000000;
}

// The digits of the k-th largest key that are known so far, and how many keys are known to be larger.
struct Cut {
  unsigned key;
  int larger;
};

__device__ Cut find_cut(const float* row, int cols, int k) {
  __shared__ int counts[DIGITS];
  __shared__ Cut narrowed;
  Cut cut = {};
  unsigned known_bits = 0;
  for (int shift = 32 - BITS; shift >= 0; shift -= BITS) {
    if (threadIdx.x < DIGITS) counts[threadIdx.x] = 0;
    __syncthreads();  // No thread may add to a counter before it is cleared.

    for (int col = threadIdx.x; col < cols; col += THREADS) {
      const unsigned key = key_of(row[col]);
      if ((key & known_bits) == cut.key) atomicAdd(&counts[(key >> shift) % DIGITS], 1);
    }
    __syncthreads();  // No counter may be read while others still add to it.

    if (threadIdx.x == 0) {
      unsigned digit = DIGITS - 1;
      for (; cut.larger + counts[digit] < k; --digit) cut.larger += counts[digit];
      narrowed = {cut.key | digit << shift, cut.larger};
    }
    __syncthreads();  // Thread 0 must be done before its result is read and the counters are cleared.
    cut = narrowed;
    known_bits |= (DIGITS - 1u) << shift;
  }
  return cut;
}

__global__ void __launch_bounds__(THREADS) select_rows(const float* x, float* values, int* index, int cols, int k) {
  __shared__ float winners[MAX_K];
  __shared__ int positions[MAX_K];
  __shared__ int larger_seen, ties_seen;
  const float* row = x + blockIdx.x * cols;
  if (threadIdx.x == 0) larger_seen = ties_seen = 0;  // The barriers in find_cut come before these are used.
  const Cut cut = find_cut(row, cols, k);

  // Every key above the cut wins. Those that equal it fill the remaining slots, in whatever order they come.
  for (int col = threadIdx.x; col < cols; col += THREADS) {
    const float value = row[col];
    if (key_of(value) < cut.key) continue;
    const int slot = key_of(value) > cut.key ? atomicAdd(&larger_seen, 1) : cut.larger + atomicAdd(&ties_seen, 1);
    if (slot < k) {
      winners[slot] = value;
      positions[slot] = col;
    }
  }
  __syncthreads();  // A winner is compared with those that other threads found.

  for (int slot = threadIdx.x; slot < k; slot += THREADS) {
    const float value = winners[slot];
    int rank = 0;
    for (int other = 0; other < k; ++other) rank += winners[other] > value || (winners[other] == value && other < slot);
    values[blockIdx.x * k + rank] = value;
    index[blockIdx.x * k + rank] = positions[slot];
  }
}

extern "C" void solve(const float* x, float* values, int* index, int rows, int cols, int k) {
  select_rows<<<rows, THREADS>>>(x, values, index, cols, k);
}
