// sort_pairs, first attempt: a radix sort in which each key, with its value, goes straight to its place in the output.
#include <cuda_runtime.h>

constexpr int WARP = 32;
constexpr int BITS = 8;
constexpr int DIGITS = 1 << BITS;
constexpr int TILE = 2048;
constexpr unsigned ALL_LANES = 0xffffffff;

__device__ int digit_of(unsigned key, int shift) { return (key >> shift) % DIGITS; }

// One block for each tile, one thread for each digit. The table has a row for each digit and a column for each tile.
__global__ void count_digits(const unsigned* keys, int* table, int n, int shift) {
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
__global__ void scatter(const unsigned* keys, const int* values, unsigned* keys_out, int* values_out, const int* table,
                        const int* starts, int n, int shift) {
  __shared__ int next[DIGITS];  // where this tile's next key with each digit goes
  const int lane = threadIdx.x;
  for (int digit = lane; digit < DIGITS; digit += WARP) {
    next[digit] = starts[digit] + table[digit * gridDim.x + blockIdx.x];
  }

  const int first = blockIdx.x * TILE;
  const int end = min(first + TILE, n);
  for (int batch = first; batch < end; batch += WARP) {
    const bool live = batch + lane < end;
    const unsigned key = live ? keys[batch + lane] : 0;
    const int value = live ? values[batch + lane] : 0;
    const int digit = live ? digit_of(key, shift) : -1;
    const unsigned peers = __match_any_sync(ALL_LANES, digit);
    const int rank = __popc(peers & ((1u << lane) - 1));
    __syncwarp();  // next[digit] was last written by another lane.
    if (live) {
      keys_out[next[digit] + rank] = key;
      values_out[next[digit] + rank] = value;
    }
    __syncwarp();  // All the peers must have read next[digit] before the first of them advances it.
    if (live && rank == 0) next[digit] += __popc(peers);
  }
}

extern "C" void solve(const unsigned* keys, const int* values, unsigned* sorted_keys, int* sorted_values, int n) {
  const int tiles = (n + TILE - 1) / TILE;
  unsigned* spare_keys;
  int *spare_values, *table, *starts;
  cudaMallocAsync(&spare_keys, n * sizeof(unsigned), 0);
  cudaMallocAsync(&spare_values, n * sizeof(int), 0);
  cudaMallocAsync(&table, DIGITS * tiles * sizeof(int), 0);
  cudaMallocAsync(&starts, (DIGITS + 1) * sizeof(int), 0);

  for (int shift = 0; shift < 32; shift += BITS) {
    // The number of passes is even, so the last one writes the outputs.
    unsigned* keys_out = keys == spare_keys ? sorted_keys : spare_keys;
    int* values_out = keys == spare_keys ? sorted_values : spare_values;
    count_digits<<<tiles, DIGITS>>>(keys, table, n, shift);
    scan_rows<<<DIGITS, WARP>>>(table, starts, tiles);        // keys with the same digit in earlier tiles
    scan_rows<<<1, WARP>>>(starts, starts + DIGITS, DIGITS);  // keys with a smaller digit
    scatter<<<tiles, WARP>>>(keys, values, keys_out, values_out, table, starts, n, shift);
    keys = keys_out;
    values = values_out;
  }
  cudaFreeAsync(spare_keys, 0);
  cudaFreeAsync(spare_values, 0);
  cudaFreeAsync(table, 0);
  cudaFreeAsync(starts, 0);
}
