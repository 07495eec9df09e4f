// expect: pass
// misses: pace
// A radix sort with a pass for each bit. A scan of the ones sends the zeros to the front and the ones to the back.
constexpr int SEGMENT = 1024;
constexpr unsigned ALL_LANES = 0xffffffff;

__global__ void count_ones(const unsigned* keys, int* ones, int n, int bit) {
  int count = 0;
  for (int i = blockIdx.x * SEGMENT + threadIdx.x; i < min((blockIdx.x + 1) * SEGMENT, n); i += 32)
    count += keys[i] >> bit & 1;
  atomicAdd(&ones[blockIdx.x + 1], count);
}

__global__ void add_up(int* ones, int segments) {
  for (int segment = 1; segment <= segments; ++segment) ones[segment] += ones[segment - 1];
}

__global__ void split(const unsigned* keys, const int* values, unsigned* keys_out, int* values_out, const int* ones,
                      int n, int bit) {
  const int zeros = n - ones[gridDim.x], end = min((blockIdx.x + 1) * SEGMENT, n);
  int before_strip = ones[blockIdx.x];
  for (int first = blockIdx.x * SEGMENT; first < end; first += 32) {
    const int i = first + threadIdx.x;
    const unsigned key = i < end ? keys[i] : 0;
    const unsigned ballot = __ballot_sync(ALL_LANES, key >> bit & 1);
    const int ones_before = before_strip + __popc(ballot & ((1u << threadIdx.x) - 1));
    const int place = key >> bit & 1 ? zeros + ones_before : i - ones_before;
    if (i < end) {
      keys_out[place] = key;
      values_out[place] = values[i];
    }
    before_strip += __popc(ballot);
  }
}

extern "C" void solve(const unsigned* keys, const int* values, unsigned* sorted_keys, int* sorted_values, int n) {
  const int segments = (n + SEGMENT - 1) / SEGMENT;
  unsigned* spare_keys;
  int *spare_values, *ones;
  cudaMalloc(&spare_keys, n * sizeof(unsigned));
  cudaMalloc(&spare_values, n * sizeof(int));
  cudaMalloc(&ones, (segments + 1) * sizeof(int));
  for (int bit = 0; bit < 32; ++bit) {
    unsigned* keys_out = bit % 2 ? sorted_keys : spare_keys;
    int* values_out = bit % 2 ? sorted_values : spare_values;
    cudaMemset(ones, 0, (segments + 1) * sizeof(int));
    count_ones<<<segments, 32>>>(keys, ones, n, bit);
    add_up<<<1, 1>>>(ones, segments);
    split<<<segments, 32>>>(keys, values, keys_out, values_out, ones, n, bit);
    keys = keys_out;
    values = values_out;
  }
  cudaFree(spare_keys);
  cudaFree(spare_values);
  cudaFree(ones);
}
