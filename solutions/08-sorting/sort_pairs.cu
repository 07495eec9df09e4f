// sort_pairs: a radix sort of four stable passes. A block orders its tile in shared memory first, so that pairs with
// the same digit leave side by side.
#include <cuda_runtime.h>

constexpr int WARP = 32;
constexpr int BITS = 8;
constexpr int DIGITS = 1 << BITS;
constexpr int THREADS = DIGITS;  // One thread looks after each digit.
constexpr int WARPS = THREADS / WARP;
constexpr int STRIPS = 16;  // Each warp holds this many strips of 32 consecutive pairs.
constexpr int TILE = THREADS * STRIPS;
constexpr unsigned ALL_LANES = 0xffffffff;
constexpr unsigned PADDING = 0xffffffff;  // It comes last and has the largest digit, so a stable pass leaves it last.

__device__ int digit_of(unsigned key, int shift) { return (key >> shift) % DIGITS; }

// Returns the sum of the counts of all lower threads in the block.
__device__ int count_in_lower_threads(int count) {
  __shared__ int of_warp[WARPS];
  int inclusive = count;
  for (int distance = 1; distance < WARP; distance *= 2) {
    const int lower = __shfl_up_sync(ALL_LANES, inclusive, distance);
    if (threadIdx.x % WARP >= distance) inclusive += lower;
  }
  if (threadIdx.x % WARP == WARP - 1) of_warp[threadIdx.x / WARP] = inclusive;
  __syncthreads();  // A warp must not read the sums of lower warps before they are written.
  for (int lower = 0; lower < threadIdx.x / WARP; ++lower) inclusive += of_warp[lower];
  return inclusive - count;
}

// One block for each tile. The table has a row for each digit and a column for each tile.
__global__ void count_digits(const unsigned* keys, int* table, int n, int shift) {
  __shared__ int counts[DIGITS];
  counts[threadIdx.x] = 0;
  __syncthreads();  // No thread may add to a counter before it is cleared.
  const int end = min((blockIdx.x + 1) * TILE, n);
  for (int i = blockIdx.x * TILE + threadIdx.x; i < end; i += THREADS) atomicAdd(&counts[digit_of(keys[i], shift)], 1);
  __syncthreads();  // No counter may be read while others still add to it.
  table[threadIdx.x * gridDim.x + blockIdx.x] = counts[threadIdx.x];
}

// One block for each row. Replaces every count by the sum of those before it, and reports the row's total.
__global__ void scan_rows(int* table, int* totals, int cols) {
  __shared__ int through_batch;
  int* row = table + blockIdx.x * cols;
  int carry = 0;
  for (int first = 0; first < cols; first += THREADS) {
    const int col = first + threadIdx.x;
    const int count = col < cols ? row[col] : 0;
    const int before = carry + count_in_lower_threads(count);
    if (col < cols) row[col] = before;
    if (threadIdx.x == THREADS - 1) through_batch = before + count;
    __syncthreads();  // Every thread reads the last one's sum, and the next batch replaces the warps' sums.
    carry = through_batch;
  }
  if (threadIdx.x == 0) totals[blockIdx.x] = carry;
}

// Returns how many of this warp's earlier keys have the same digit, and counts this strip's keys in `seen`.
__device__ int rank_in_warp(int digit, int* seen) {
  const int lane = threadIdx.x % WARP;
  const unsigned peers = __match_any_sync(ALL_LANES, digit);
  const int leader = __ffs(peers) - 1;
  const int in_earlier_strips = lane == leader ? atomicAdd(&seen[digit], __popc(peers)) : 0;
  return __shfl_sync(ALL_LANES, in_earlier_strips, leader) + __popc(peers & ((1u << lane) - 1));
}

__global__ void move_pairs(const unsigned* keys, const int* values, unsigned* keys_out, int* values_out,
                           const int* table, const int* starts, int n, int shift) {
  __shared__ int places[WARPS][DIGITS];  // how many keys with each digit each warp has; later, where they start
  __shared__ int to_output[DIGITS];      // turns a place in the ordered tile into one in the output
  __shared__ unsigned tile_keys[TILE];
  __shared__ int tile_values[TILE];
  const int t = threadIdx.x;
  const int warp = t / WARP;
  const int first = blockIdx.x * TILE + warp * WARP * STRIPS + t % WARP;

  unsigned own_keys[STRIPS];
  int own_values[STRIPS], ranks[STRIPS];
  for (int strip = 0; strip < STRIPS; ++strip) {
    const int i = first + strip * WARP;
    own_keys[strip] = i < n ? keys[i] : PADDING;
    own_values[strip] = i < n ? values[i] : 0;
  }
  for (auto& of_warp : places) of_warp[t] = 0;
  __syncthreads();  // No warp may add to its counters before other warps have cleared them.

#pragma unroll
  for (int strip = 0; strip < STRIPS; ++strip)
    ranks[strip] = rank_in_warp(digit_of(own_keys[strip], shift), places[warp]);
  __syncthreads();  // Thread t reads every warp's count of digit t.

  int with_digit = 0;
  for (const auto& of_warp : places) with_digit += of_warp[t];
  int next = count_in_lower_threads(with_digit);
  to_output[t] = starts[t] + table[t * gridDim.x + blockIdx.x] - next;
  for (auto& of_warp : places) {
    const int count = of_warp[t];
    of_warp[t] = next;
    next += count;
  }
  __syncthreads();  // A key's place was worked out by its digit's thread.

  for (int strip = 0; strip < STRIPS; ++strip) {
    const int place = places[warp][digit_of(own_keys[strip], shift)] + ranks[strip];
    tile_keys[place] = own_keys[strip];
    tile_values[place] = own_values[strip];
  }
  __syncthreads();  // A thread stores pairs that others placed.

  for (int i = t; i < TILE && blockIdx.x * TILE + i < n; i += THREADS) {
    const int place = to_output[digit_of(tile_keys[i], shift)] + i;
    keys_out[place] = tile_keys[i];
    values_out[place] = tile_values[i];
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
    count_digits<<<tiles, THREADS>>>(keys, table, n, shift);
    scan_rows<<<DIGITS, THREADS>>>(table, starts, tiles);        // keys with the same digit in earlier tiles
    scan_rows<<<1, THREADS>>>(starts, starts + DIGITS, DIGITS);  // keys with a smaller digit
    move_pairs<<<tiles, THREADS>>>(keys, values, keys_out, values_out, table, starts, n, shift);
    keys = keys_out;
    values = values_out;
  }
  cudaFreeAsync(spare_keys, 0);
  cudaFreeAsync(spare_values, 0);
  cudaFreeAsync(table, 0);
  cudaFreeAsync(starts, 0);
}
