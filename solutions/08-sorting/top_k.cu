// top_k: a block narrows its row down to a few candidates by radix selection, gathers them, and ranks only those.
#include <cuda_runtime.h>

constexpr int THREADS = 1024;
constexpr int BITS = 8;
constexpr int DIGITS = 1 << BITS;
constexpr int SLOTS = 512;  // for candidates; at least the largest k

// Flipping the sign of a positive float, and every bit of a negative one, gives integers in the floats' order.
__device__ unsigned key_of(float value) {
  const unsigned bits = __float_as_uint(value);
  return bits >> 31 ? ~bits : bits | 0x80000000;
}

// The top digits of the k-th largest key, and how many keys have larger ones and the same ones.
struct Cut {
  unsigned digits, mask;
  int larger, same;
};

// Stops when the candidates fit in the slots, or when the whole key is known.
__device__ Cut find_cut(const float* row, int cols, int k) {
  __shared__ int counts[DIGITS];
  __shared__ Cut narrowed;
  Cut cut = {0, 0, 0, cols};
  for (int shift = 32 - BITS; shift >= 0 && cut.larger + cut.same > SLOTS; shift -= BITS) {
    if (threadIdx.x < DIGITS) counts[threadIdx.x] = 0;
    __syncthreads();  // No thread may add to a counter before it is cleared.

    for (int col = threadIdx.x; col < cols; col += THREADS) {
      const unsigned key = key_of(row[col]);
      if ((key & cut.mask) == cut.digits) atomicAdd(&counts[(key >> shift) % DIGITS], 1);
    }
    __syncthreads();  // No counter may be read while others still add to it.

    if (threadIdx.x == 0) {
      unsigned digit = DIGITS - 1;
      for (; cut.larger + counts[digit] < k; --digit) cut.larger += counts[digit];
      narrowed = {cut.digits | digit << shift, ~0u << shift, cut.larger, counts[digit]};
    }
    __syncthreads();  // Thread 0 must be done before its result is read and the counters are cleared.
    cut = narrowed;
  }
  return cut;
}

__global__ void __launch_bounds__(THREADS) select_rows(const float* x, float* values, int* index, int cols, int k) {
  __shared__ float candidates[SLOTS];
  __shared__ int positions[SLOTS];
  __shared__ int larger_seen, same_seen;
  const float* row = x + blockIdx.x * cols;
  const Cut cut = find_cut(row, cols, k);
  if (threadIdx.x == 0) larger_seen = same_seen = 0;
  __syncthreads();  // No thread may take a slot before the counters are cleared.

  // Keys above the cut are sure of a slot. If the rest do not fit, they are all equal, and any of them will do.
  for (int col = threadIdx.x; col < cols; col += THREADS) {
    const float value = row[col];
    const unsigned digits = key_of(value) & cut.mask;
    if (digits < cut.digits) continue;
    const int slot = digits > cut.digits ? atomicAdd(&larger_seen, 1) : cut.larger + atomicAdd(&same_seen, 1);
    if (slot < SLOTS) {
      candidates[slot] = value;
      positions[slot] = col;
    }
  }
  __syncthreads();  // A candidate is compared with those that other threads found.

  const int count = min(cut.larger + cut.same, SLOTS);
  for (int slot = threadIdx.x; slot < count; slot += THREADS) {
    const float value = candidates[slot];
    int rank = 0;
    for (int other = 0; other < count; ++other) {
      rank += candidates[other] > value || (candidates[other] == value && other < slot);
    }
    if (rank < k) {
      values[blockIdx.x * k + rank] = value;
      index[blockIdx.x * k + rank] = positions[slot];
    }
  }
}

extern "C" void solve(const float* x, float* values, int* index, int rows, int cols, int k) {
  select_rows<<<rows, THREADS>>>(x, values, index, cols, k);
}
