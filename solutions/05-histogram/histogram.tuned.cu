// histogram reads its input in a few microseconds, so launches and trips to memory limit it as much as bandwidth does,
// and after those, atomics that collide in a bank. So there is one launch and no memset, loads are 16 bytes wide, and
// every lane counts in a bank of its own, whatever the data.
#include "../common/clear_once.cuh"

constexpr int THREADS = 1024, LOADERS = THREADS - WARP;

constexpr int BINS = 256;
constexpr int WIDTH = FULL_PACK<unsigned char>;
static_assert(THREADS >= BINS);

__global__ void __launch_bounds__(THREADS) count(const unsigned char* data, unsigned long long* bins, int n) {
  __shared__ unsigned counters[BINS][WARP];
  const int t = threadIdx.x, lane = t % WARP;

  // Clear.
  for (int bin = t / WARP; bin < BINS; bin += THREADS / WARP) counters[bin][lane] = 0;
  __syncthreads();  // No thread may count into a counter that another has yet to clear.

  // Count.
  if (is_doorkeeper()) {
    clear_once(bins, BINS);
  } else {
    const int whole = n - n % WIDTH;
#pragma unroll 1
    for (int i = (blockIdx.x * LOADERS + t) * WIDTH; i < whole; i += gridDim.x * LOADERS * WIDTH) {
      const auto words = same_bits<Pack<unsigned>>(load_pack<WIDTH>(&data[i]));
#pragma unroll
      for (int k = 0; k < WIDTH; ++k) atomicAdd(&counters[byte_of(words, k)][lane], 1u);
    }
    if (blockIdx.x == 0 && whole + t < n) atomicAdd(&counters[data[whole + t]][lane], 1u);
  }
  __syncthreads();  // No thread may add up counters that others still count into, nor add to a bin that is not clear.

  // Add up. Each thread starts in another bank.
  if (t >= BINS) return;
  unsigned total = 0;
  for (int k = 0; k < WARP; ++k) total += counters[t][k ^ lane];
  atomicAdd(&bins[t], total);
}

extern "C" void solve(const unsigned char* data, unsigned long long* bins, int n) {
  // More blocks would only mean more counters to clear and to add up.
  const int blocks = std::min(pieces(n, LOADERS * WIDTH), gpu_attribute(cudaDevAttrMultiProcessorCount));
  count<<<blocks, THREADS>>>(data, bins, n);
}
