// Two launches of a capped grid, with four pixels to a load. Every block of the second makes the table for itself.
// variant: BLOCKS=1056 THREADS=256; sound
// variant: BLOCKS=1056 THREADS=4; slow: idle lanes
// variant: BLOCKS=16 THREADS=128; slow: too few warps
#include <algorithm>
#include <initializer_list>

constexpr int BLOCKS = 1056;
constexpr int THREADS = 256;
constexpr int LEVELS = 256;
constexpr int LEAST_PER_BLOCK = 16384;

__device__ unsigned counts[LEVELS];

__global__ void count_levels(const unsigned char* in, int n) {
  __shared__ unsigned mine[LEVELS];
  for (int level = threadIdx.x; level < LEVELS; level += THREADS) mine[level] = 0;
  __syncthreads();  // A level must be cleared before it counts.
  const int thread = blockIdx.x * THREADS + threadIdx.x, stride = gridDim.x * THREADS;
  for (int i = thread; i < n / 4; i += stride) {
    const uchar4 four = reinterpret_cast<const uchar4*>(in)[i];
    for (const unsigned char level : {four.x, four.y, four.z, four.w}) atomicAdd(&mine[level], 1u);
  }
  for (int i = n / 4 * 4 + thread; i < n; i += stride) atomicAdd(&mine[in[i]], 1u);
  __syncthreads();  // All counting must be over before the merge.
  for (int level = threadIdx.x; level < LEVELS; level += THREADS) atomicAdd(&counts[level], mine[level]);
}

__global__ void look_up(const unsigned char* in, unsigned char* out, int n) {
  __shared__ unsigned table[LEVELS], darkest;
  for (int level = threadIdx.x; level < LEVELS; level += THREADS) table[level] = counts[level];
  __syncthreads();  // Thread 0 adds up what the others load.
  if (threadIdx.x == 0) {
    unsigned total = 0, least = 0;
    for (unsigned& entry : table) {
      total += entry;
      entry = total;
      if (least == 0) least = total;
    }
    darkest = least;
  }
  __syncthreads();  // The others read its totals.
  for (int level = threadIdx.x; level < LEVELS; level += THREADS)
    table[level] = darkest == n ? level : 255ull * (table[level] - darkest) / (n - darkest);
  __syncthreads();  // A pixel may need any entry.
  const int thread = blockIdx.x * THREADS + threadIdx.x, stride = gridDim.x * THREADS;
  for (int i = thread; i < n / 4; i += stride) {
    const uchar4 four = reinterpret_cast<const uchar4*>(in)[i];
    reinterpret_cast<uchar4*>(out)[i] = make_uchar4(table[four.x], table[four.y], table[four.z], table[four.w]);
  }
  for (int i = n / 4 * 4 + thread; i < n; i += stride) out[i] = table[in[i]];
}

extern "C" void solve(const unsigned char* in, unsigned char* out, int n) {
  const int blocks = std::min(BLOCKS, n / LEAST_PER_BLOCK + 1);
  void* address;
  cudaGetSymbolAddress(&address, counts);
  cudaMemsetAsync(address, 0, sizeof counts);
  count_levels<<<blocks, THREADS>>>(in, n);
  look_up<<<blocks, THREADS>>>(in, out, n);
}
