// A radix sort of eight passes, in which a fixed number of blocks each walk along a chunk. Each thread counts the
// digits of its own run of a tile, and one scan of all those counters orders the tile.
// variant: BLOCKS=1024 THREADS=128; sound
// variant: BLOCKS=1024 THREADS=2; slow: idle lanes
// variant: BLOCKS=24 THREADS=128; slow: too few warps

constexpr int BLOCKS = 1024;
constexpr int THREADS = 128;
constexpr int BITS = 4;
constexpr int DIGITS = 1 << BITS;
constexpr int RUN = 15;
constexpr int TILE = THREADS * RUN;
constexpr int LANES = THREADS < 32 ? THREADS : 32;
constexpr unsigned MASK = 0xffffffff >> (32 - LANES);

__device__ int digit_of(unsigned key, int shift) { return (key >> shift) % DIGITS; }

// Counters lie digit by digit, with a gap after every DIGITS of them to spread the scan over the banks.
__device__ int padded(int i) { return i + i / DIGITS; }

__device__ int sum_of_lower_threads(int count) {
  __shared__ int of_warp[THREADS / LANES];
  int sum = count;
  for (int step = 1; step < LANES; step *= 2) {
    const int lower = __shfl_up_sync(MASK, sum, step);
    if (threadIdx.x % LANES >= step) sum += lower;
  }
  if (threadIdx.x % LANES == LANES - 1) of_warp[threadIdx.x / LANES] = sum;
  __syncthreads();  // A warp reads the sums of lower ones.
  for (int warp = 0; warp < threadIdx.x / LANES; ++warp) sum += of_warp[warp];
  return sum - count;
}

__global__ void count_chunks(const unsigned* keys, int* table, int n, int length, int shift) {
  __shared__ int counts[DIGITS];
  const int t = threadIdx.x, end = min((blockIdx.x + 1) * length, n);
  for (int digit = t; digit < DIGITS; digit += THREADS) counts[digit] = 0;
  __syncthreads();  // The counters must be clear before they are used.
  for (int first = blockIdx.x * length + t; first < end; first += TILE) {
    unsigned own[RUN];
    for (int j = 0; j < RUN; ++j) own[j] = first + j * THREADS < end ? keys[first + j * THREADS] : 0;
    for (int j = 0; j < RUN; ++j) {
      if (first + j * THREADS < end) atomicAdd(&counts[digit_of(own[j], shift)], 1);
    }
  }
  __syncthreads();  // They must be complete before they are read.
  for (int digit = t; digit < DIGITS; digit += THREADS) table[digit * gridDim.x + blockIdx.x] = counts[digit];
}

// One block for each digit.
__global__ void scan_table(int* table, int* totals, int chunks) {
  int* row = table + blockIdx.x * chunks;
  const int each = (chunks + THREADS - 1) / THREADS, first = threadIdx.x * each, end = min(first + each, chunks);
  int sum = 0;
  for (int i = first; i < end; ++i) sum += row[i];
  sum = sum_of_lower_threads(sum);
  for (int i = first; i < end; ++i) {
    const int count = row[i];
    row[i] = sum;
    sum += count;
  }
  if (threadIdx.x == THREADS - 1) totals[blockIdx.x] = sum;
}

__global__ void move_chunks(const unsigned* keys, const int* values, unsigned* keys_out, int* values_out,
                            const int* table, const int* totals, int n, int length, int shift) {
  __shared__ unsigned tile_keys[TILE];
  __shared__ int tile_values[TILE], counters[(DIGITS + 1) * THREADS], next[DIGITS], to_output[DIGITS];
  const int t = threadIdx.x, end = min((blockIdx.x + 1) * length, n);
  for (int digit = t; digit < DIGITS; digit += THREADS) {
    next[digit] = table[digit * gridDim.x + blockIdx.x];
    for (int smaller = 0; smaller < digit; ++smaller) next[digit] += totals[smaller];
  }
  for (int first = blockIdx.x * length; first < end; first += TILE) {
    for (int j = 0; j < RUN; ++j) {
      const int i = j * THREADS + t;
      tile_keys[i] = first + i < end ? keys[first + i] : 0xffffffff;
      tile_values[i] = first + i < end ? values[first + i] : 0;
    }
    for (int digit = 0; digit < DIGITS; ++digit) counters[padded(digit * THREADS + t)] = 0;
    __syncthreads();  // A run was loaded by other threads.
    unsigned own_keys[RUN];
    int own_values[RUN], ranks[RUN];
    for (int j = 0; j < RUN; ++j) {
      own_keys[j] = tile_keys[t * RUN + j];
      own_values[j] = tile_values[t * RUN + j];
      ranks[j] = counters[padded(digit_of(own_keys[j], shift) * THREADS + t)]++;
    }
    __syncthreads();  // A thread scans the counters of others.
    int* share = &counters[t * (DIGITS + 1)];
    int counts[DIGITS], sum = 0;
    for (int j = 0; j < DIGITS; ++j) sum += counts[j] = share[j];
    sum = sum_of_lower_threads(sum);
    for (int j = 0; j < DIGITS; ++j) {
      share[j] = sum;
      sum += counts[j];
    }
    __syncthreads();  // A thread's counters were scanned by others.
    for (int j = 0; j < RUN; ++j) {
      const int place = counters[padded(digit_of(own_keys[j], shift) * THREADS + t)] + ranks[j];
      tile_keys[place] = own_keys[j];
      tile_values[place] = own_values[j];
    }
    for (int digit = t; digit < DIGITS; digit += THREADS) {
      to_output[digit] = next[digit] - counters[padded(digit * THREADS)];
      next[digit] = to_output[digit] + (digit + 1 < DIGITS ? counters[padded((digit + 1) * THREADS)] : TILE);
    }
    __syncthreads();  // A thread stores what others placed.
    for (int i = t; i < min(TILE, end - first); i += THREADS) {
      const int place = to_output[digit_of(tile_keys[i], shift)] + i;
      keys_out[place] = tile_keys[i];
      values_out[place] = tile_values[i];
    }
    __syncthreads();  // The tile must be stored before it is replaced.
  }
}

extern "C" void solve(const unsigned* keys, const int* values, unsigned* sorted_keys, int* sorted_values, int n) {
  const int length = ((n - 1) / (BLOCKS * TILE) + 1) * TILE, blocks = (n + length - 1) / length;
  unsigned* spare_keys;
  int *spare_values, *table;
  cudaMallocAsync(&spare_keys, sizeof(unsigned) * n, 0);
  cudaMallocAsync(&spare_values, sizeof(int) * n, 0);
  cudaMallocAsync(&table, sizeof(int) * DIGITS * (blocks + 1), 0);
  int* totals = table + DIGITS * blocks;
  for (int shift = 0; shift < 32; shift += BITS) {
    unsigned* keys_out = keys == spare_keys ? sorted_keys : spare_keys;
    int* values_out = keys == spare_keys ? sorted_values : spare_values;
    count_chunks<<<blocks, THREADS>>>(keys, table, n, length, shift);
    scan_table<<<DIGITS, THREADS>>>(table, totals, blocks);
    move_chunks<<<blocks, THREADS>>>(keys, values, keys_out, values_out, table, totals, n, length, shift);
    keys = keys_out;
    values = values_out;
  }
  cudaFreeAsync(spare_keys, 0);
  cudaFreeAsync(spare_values, 0);
  cudaFreeAsync(table, 0);
}
