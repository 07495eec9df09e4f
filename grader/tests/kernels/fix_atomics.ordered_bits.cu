// Floats become integers of the same order, for which there is an atomicMax. A last launch turns the peaks back.
// variant: BLOCKS=16384 THREADS=256; sound
// variant: BLOCKS=4096 THREADS=1; slow: idle lanes
// variant: BLOCKS=32 THREADS=128; slow: too few warps
#include <algorithm>
#include <cmath>

constexpr int BLOCKS = 16384;
constexpr int THREADS = 256;
constexpr int PER_BLOCK = 4096;

// It is its own inverse.
__device__ int ordered(int bits) { return bits < 0 ? bits ^ 0x7fffffff : bits; }

__global__ void clear(int* count, int* peak) {
  count[threadIdx.x] = 0;
  peak[threadIdx.x] = ordered(__float_as_int(-INFINITY));
}

__global__ void tally(const float* reading, const int* sensor, int* count, int* peak, int n, int sensors) {
  extern __shared__ int own[];
  for (int s = threadIdx.x; s < sensors; s += THREADS) {
    own[s] = 0;
    own[sensors + s] = ordered(__float_as_int(-INFINITY));
  }
  __syncthreads();  // Nothing may be counted before it has been cleared.
  for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) {
    const int s = sensor[i], key = ordered(__float_as_int(reading[i]));
    atomicAdd(&own[s], 1);
    atomicMax(&own[sensors + s], key);
  }
  __syncthreads();  // Nothing may be merged while other threads are still counting.
  for (int s = threadIdx.x; s < sensors; s += THREADS) {
    atomicAdd(&count[s], own[s]);
    atomicMax(&peak[s], own[sensors + s]);
  }
}

__global__ void restore(int* peak) { peak[threadIdx.x] = ordered(peak[threadIdx.x]); }

extern "C" void solve(const float* reading, const int* sensor, int* count, float* peak, int n, int sensors) {
  int* keys = reinterpret_cast<int*>(peak);
  const int blocks = std::min(BLOCKS, (n + PER_BLOCK - 1) / PER_BLOCK);
  clear<<<1, sensors>>>(count, keys);
  tally<<<blocks, THREADS, 2 * sensors * sizeof(int)>>>(reading, sensor, count, keys, n, sensors);
  restore<<<1, sensors>>>(keys);
}
