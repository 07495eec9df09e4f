// sort: a radix sort. Four stable passes each order the keys by one byte, from the lowest to the highest.
#include <cuda_runtime.h>

constexpr int WARP = 32;
constexpr int BITS = 8;
constexpr int DIGITS = 1 << BITS;
constexpr int TILE = 2048;
constexpr unsigned ALL_LANES = 0xffffffff;
static_assert(32 % (2 * BITS) == 0, "an even number of passes must cover the key, so that the last one writes y");

// Flipping the sign of a positive float, and every bit of a negative one, gives integers in the floats' order.
__device__ int digit_of(float key, int shift) {
  const unsigned bits = __float_as_uint(key);
  const unsigned ordered = bits >> 31 ? ~bits : bits | 0x80000000;
  return (ordered >> shift) % DIGITS;
}

// One block for each tile, one thread for each digit. The table has a row for each digit and a column for each tile.
__global__ void count_digits(const float* keys, int* table, int n, int shift) {
  __shared__ int counts[DIGITS];
  counts[threadIdx.x] = 0;
  __syncthreads();  // No thread may add to a counter before it is cleared.

  const int first = blockIdx.x * TILE;
  const int end = min(first + TILE, n);
  for (int i = first + threadIdx.x; i < end; i += DIGITS) atomicAdd(&counts[digit_of(keys[i], shift)], 1);
  __syncthreads();  // No counter may be read while others still add to it.
  table[threadIdx.x * gridDim.x + blockIdx.x] = counts[threadIdx.x];
}

// One warp for each row. Replaces every count by the sum of those before it, and reports the row's total.
__global__ void scan_rows(int* table, int* totals, int cols) {
  int* row = table + blockIdx.x * cols;
  const int lane = threadIdx.x;
  int carry = 0;
  for (int first = 0; first < cols; first += WARP) {
    const int col = first + lane;
    const int count = col < cols ? row[col] : 0;
    int inclusive = count;
    for (int distance = 1; distance < WARP; distance *= 2) {
      const int lower = __shfl_up_sync(ALL_LANES, inclusive, distance);
      if (lane >= distance) inclusive += lower;
    }
    if (col < cols) row[col] = carry + inclusive - count;
    carry += __shfl_sync(ALL_LANES, inclusive, WARP - 1);
  }
  if (lane == 0) totals[blockIdx.x] = carry;
}

// One warp for each tile. It takes the keys in order, 32 at a time, which keeps equal digits in order.
__global__ void scatter(const float* from, float* to, const int* table, const int* starts, int n, int shift) {
  __shared__ int next[DIGITS];  // where this tile's next key with each digit goes
  const int lane = threadIdx.x;
  for (int digit = lane; digit < DIGITS; digit += WARP) {
    next[digit] = starts[digit] + table[digit * gridDim.x + blockIdx.x];
  }

  const int first = blockIdx.x * TILE;
  const int end = min(first + TILE, n);
  for (int batch = first; batch < end; batch += WARP) {
    const bool live = batch + lane < end;
    const float key = live ? from[batch + lane] : 0.0f;
    const int digit = live ? digit_of(key, shift) : -1;
    const unsigned peers = __match_any_sync(ALL_LANES, digit);
    const int rank = __popc(peers & ((1u << lane) - 1));
    __syncwarp();  // next[digit] was last written by another lane.
    if (live) to[next[digit] + rank] = key;
    __syncwarp();  // All the peers must have read next[digit] before the first of them advances it.
    if (live && rank == 0) next[digit] += __popc(peers);
  }
}

extern "C" void solve(const float* x, float* y, int n) {
  const int tiles = (n + TILE - 1) / TILE;
  float* spare;
  int *table, *starts;
  cudaMallocAsync(&spare, n * sizeof(float), 0);
  cudaMallocAsync(&table, DIGITS * tiles * sizeof(int), 0);
  cudaMallocAsync(&starts, (DIGITS + 1) * sizeof(int), 0);

  const float* from = x;
  for (int shift = 0; shift < 32; shift += BITS) {
    float* to = from == spare ? y : spare;
    count_digits<<<tiles, DIGITS>>>(from, table, n, shift);
    scan_rows<<<DIGITS, WARP>>>(table, starts, tiles);        // keys with the same digit in earlier tiles
    scan_rows<<<1, WARP>>>(starts, starts + DIGITS, DIGITS);  // keys with a smaller digit
    scatter<<<tiles, WARP>>>(from, to, table, starts, n, shift);
    from = to;
  }
  cudaFreeAsync(spare, 0);
  cudaFreeAsync(table, 0);
  cudaFreeAsync(starts, 0);
}
