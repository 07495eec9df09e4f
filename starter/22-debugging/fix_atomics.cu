// fix_atomics: counts each sensor's readings, and finds its highest. Find its three faults.
// The task and its hints: chapters/22-debugging/fix_atomics.md
#include <cuda_runtime.h>

#include <cmath>

constexpr int THREADS = 256;
constexpr int PER_BLOCK = 32 * THREADS;
constexpr int MOST_SENSORS = 1024;

// There is no atomicMax for floats, so this makes one from a compare-and-swap of their bits.
__device__ void raise_to(float* peak, float value) {
  int* bits = reinterpret_cast<int*>(peak);
  const int seen = *static_cast<volatile int*>(bits);
  if (value > __int_as_float(seen)) atomicCAS(bits, seen, __float_as_int(value));
}

// The threads of one block set every sensor to "no readings".
__device__ void clear(int* count, float* peak, int sensors) {
  for (int s = threadIdx.x; s < sensors; s += THREADS) {
    count[s] = 0;
    peak[s] = -INFINITY;
  }
}

// Each block sums up its readings in shared memory, and then merges that into the totals.
__global__ void tally(const float* reading, const int* sensor, int* count, float* peak, int n, int sensors) {
  __shared__ int own_count[MOST_SENSORS];
  __shared__ float own_peak[MOST_SENSORS];
  if (blockIdx.x == 0) clear(count, peak, sensors);
  clear(own_count, own_peak, sensors);
  __syncthreads();  // Nothing may be counted before it has been cleared.

  for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) {
    const int s = sensor[i];
    const float value = reading[i];
    atomicAdd_block(&own_count[s], 1);
    raise_to(&own_peak[s], value);
  }
  __syncthreads();  // Nothing may be merged while other threads are still counting.

  for (int s = threadIdx.x; s < sensors; s += THREADS) {
    atomicAdd_block(&count[s], own_count[s]);
    raise_to(&peak[s], own_peak[s]);
  }
}

extern "C" void solve(const float* reading, const int* sensor, int* count, float* peak, int n, int sensors) {
  tally<<<(n + PER_BLOCK - 1) / PER_BLOCK, THREADS>>>(reading, sensor, count, peak, n, sensors);
}
