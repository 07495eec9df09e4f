// fix_atomics, the timid repair: with a single block, no block can race with another, and one multiprocessor works.
#include <cuda_runtime.h>

#include <cmath>

constexpr int THREADS = 1024;
constexpr int MOST_SENSORS = 1024;

__device__ void raise_to(float* peak, float value) {
  int* bits = reinterpret_cast<int*>(peak);
  int seen = *static_cast<volatile int*>(bits);
  while (value > __int_as_float(seen)) {
    const int found = atomicCAS(bits, seen, __float_as_int(value));
    if (found == seen) return;
    seen = found;
  }
}

__global__ void tally(const float* reading, const int* sensor, int* count, float* peak, int n, int sensors) {
  __shared__ int own_count[MOST_SENSORS];
  __shared__ float own_peak[MOST_SENSORS];
  for (int s = threadIdx.x; s < sensors; s += THREADS) {
    own_count[s] = 0;
    own_peak[s] = -INFINITY;
  }
  __syncthreads();  // Nothing may be counted before it has been cleared.

  for (int i = threadIdx.x; i < n; i += THREADS) {
    const int s = sensor[i];
    const float value = reading[i];
    atomicAdd_block(&own_count[s], 1);
    raise_to(&own_peak[s], value);
  }
  __syncthreads();  // Nothing may be stored while other threads are still counting.

  for (int s = threadIdx.x; s < sensors; s += THREADS) {
    count[s] = own_count[s];
    peak[s] = own_peak[s];
  }
}

extern "C" void solve(const float* reading, const int* sensor, int* count, float* peak, int n, int sensors) {
  tally<<<1, THREADS>>>(reading, sensor, count, peak, n, sensors);
}
