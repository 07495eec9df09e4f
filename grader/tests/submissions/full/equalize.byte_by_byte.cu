// expect: goals
// Three launches whose grid-stride loops move one byte at a time.
#include <cuda_runtime.h>

constexpr int LEVELS = 256;
constexpr int THREADS = LEVELS;  // One thread looks after each level.
constexpr int PIXELS_PER_BLOCK = 32 * THREADS;

// What one stage leaves for the next.
struct Scratch {
  unsigned counts[LEVELS];
  unsigned char table[LEVELS];
};

__global__ void count_levels(const unsigned char* in, unsigned* counts, int n) {
  __shared__ unsigned block_counts[LEVELS];
  const int level = threadIdx.x;
  block_counts[level] = 0;
  __syncthreads();  // No thread may count a level that another has yet to clear.

  for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) atomicAdd(&block_counts[in[i]], 1u);
  __syncthreads();  // No thread may merge a level that others still count.

  atomicAdd(&counts[level], block_counts[level]);
}

// One block. With so few counts, each thread can afford to add up its own running total.
__global__ void make_table(const unsigned* counts, unsigned char* table, int n) {
  __shared__ unsigned all_counts[LEVELS];
  const int level = threadIdx.x;
  all_counts[level] = counts[level];
  __syncthreads();  // A running total reads counts that other threads load.

  long long at_most = 0, darkest = 0;  // 255 times a count needs more than 32 bits.
  for (int lower = 0; lower <= level; ++lower) {
    at_most += all_counts[lower];
    if (darkest == 0) darkest = at_most;
  }
  table[level] = darkest == n ? level : (LEVELS - 1) * (at_most - darkest) / (n - darkest);
}

__global__ void look_up(const unsigned char* in, const unsigned char* table, unsigned char* out, int n) {
  __shared__ unsigned char block_table[LEVELS];
  block_table[threadIdx.x] = table[threadIdx.x];
  __syncthreads();  // A pixel may need an entry that another thread loads.

  for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) out[i] = block_table[in[i]];
}

extern "C" void solve(const unsigned char* in, unsigned char* out, int n) {
  const int blocks = (n + PIXELS_PER_BLOCK - 1) / PIXELS_PER_BLOCK;
  Scratch* scratch;
  cudaMallocAsync(&scratch, sizeof(Scratch), 0);
  cudaMemsetAsync(scratch->counts, 0, sizeof scratch->counts);
  count_levels<<<blocks, THREADS>>>(in, scratch->counts, n);
  make_table<<<1, THREADS>>>(scratch->counts, scratch->table, n);
  look_up<<<blocks, THREADS>>>(in, scratch->table, out, n);
  cudaFreeAsync(scratch, 0);
}
