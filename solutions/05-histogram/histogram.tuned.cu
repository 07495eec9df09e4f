// histogram reads its input in a few microseconds, so launches and trips to memory limit it as much as bandwidth does,
// and after those, atomics that collide in a bank. So there is one launch and no memset, loads are 16 bytes wide, and
// every lane counts in a bank of its own, whatever the data.
#include "../common/prefetch.cuh"
#include "../common/team.cuh"

constexpr int THREADS = 1024;

constexpr int BINS = 256;
constexpr int WIDTH = FULL_PACK<unsigned char>;
static_assert(THREADS >= BINS);

// The low half of a tally is a bin's count so far, and the high half is how many blocks have added to it. These are
// scratch memory that starts as zeros and that each launch leaves as zeros.
__device__ unsigned long long tallies[BINS];
constexpr unsigned long long ONE_BLOCK = 1ull << 32;

// One atomic both adds a block's count and tells the block whether it was the last.
__device__ void hand_in(unsigned long long* bins, int bin, unsigned count) {
  const unsigned long long tally = atomicAdd(&tallies[bin], ONE_BLOCK + count) + ONE_BLOCK + count;
  if (tally / ONE_BLOCK == gridDim.x) {
    bins[bin] = tally % ONE_BLOCK;
    atomicExch(&tallies[bin], 0);
  }
}

__global__ void __launch_bounds__(THREADS) count(const unsigned char* data, unsigned long long* bins, int n) {
  __shared__ unsigned counters[BINS][WARP];
  const int t = threadIdx.x, lane = t % WARP;

  // Clear. Meanwhile the tallies make their way from memory.
  if (t < BINS && blockIdx.x == 0) prefetch(&tallies[t]);
  for (int bin = t / WARP; bin < BINS; bin += THREADS / WARP) counters[bin][lane] = 0;
  __syncthreads();  // No thread may count into a counter that another has yet to clear.

  // Count.
  const int whole = n - n % WIDTH;
#pragma unroll 1
  for (int i = (blockIdx.x * THREADS + t) * WIDTH; i < whole; i += gridDim.x * THREADS * WIDTH) {
    const auto words = same_bits<Pack<unsigned>>(load_pack<WIDTH>(&data[i]));
#pragma unroll
    for (int k = 0; k < WIDTH; ++k) atomicAdd(&counters[byte_of(words, k)][lane], 1u);
  }
  if (blockIdx.x == 0 && whole + t < n) atomicAdd(&counters[data[whole + t]][lane], 1u);
  __syncthreads();  // No thread may add up counters that others still count into.

  // Add up. Each thread starts in another bank.
  if (t >= BINS) return;
  unsigned total = 0;
  for (int k = 0; k < WARP; ++k) total += counters[t][k ^ lane];
  hand_in(bins, t, total);
}

extern "C" void solve(const unsigned char* data, unsigned long long* bins, int n) {
  // More blocks would only mean more counters to clear and to hand in.
  const int blocks = std::min(pieces(n, THREADS * WIDTH), gpu_attribute(cudaDevAttrMultiProcessorCount));
  count<<<blocks, THREADS>>>(data, bins, n);
}
