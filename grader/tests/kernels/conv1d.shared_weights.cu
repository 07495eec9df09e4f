// Blocks keep the filter in shared memory, and take one tile of the signal after another.
// variant: BLOCKS=8192 THREADS=256; sound
// variant: BLOCKS=8192 THREADS=4; slow: idle lanes
// variant: BLOCKS=32 THREADS=128; slow: too few warps
#include <algorithm>

constexpr int BLOCKS = 8192;
constexpr int THREADS = 256;
constexpr int TILE = 512;
constexpr int MAX_TAPS = 65;
constexpr int OUTPUTS = 2;  // At a time for each thread, so that a weight is read once for both.

__global__ void convolve(const float* in, const float* filter, float* out, int n, int radius) {
  __shared__ float weights[MAX_TAPS], patch[TILE + MAX_TAPS];
  const int taps = 2 * radius + 1;
  for (int tap = threadIdx.x; tap < taps; tap += THREADS) weights[tap] = filter[tap];
  for (int first = blockIdx.x * TILE; first < n; first += gridDim.x * TILE) {
    for (int slot = threadIdx.x; slot < TILE + 2 * radius; slot += THREADS) {
      const int i = first - radius + slot;
      patch[slot] = i >= 0 && i < n ? in[i] : 0.0f;
    }
    __syncthreads();  // The sums read what other threads load.
    for (int slot = threadIdx.x; slot < TILE; slot += OUTPUTS * THREADS) {
      float sums[OUTPUTS] = {};
      for (int tap = 0; tap < taps; ++tap)
        for (int k = 0; k < OUTPUTS; ++k) sums[k] += weights[tap] * patch[slot + k * THREADS + tap];
      for (int k = 0; k < OUTPUTS; ++k)
        if (first + slot + k * THREADS < n) out[first + slot + k * THREADS] = sums[k];
    }
    __syncthreads();  // The next tile must not overwrite this one while it is read.
  }
}

extern "C" void solve(const float* in, const float* filter, float* out, int n, int radius) {
  convolve<<<std::min(BLOCKS, (n + TILE - 1) / TILE), THREADS>>>(in, filter, out, n, radius);
}
