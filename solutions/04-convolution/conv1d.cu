// conv1d: the filter is in constant memory, and a block keeps its tile of the signal, with a halo, in shared memory.
#include <cuda_runtime.h>

constexpr int THREADS = 256;
constexpr int OUTPUTS = 4;  // For each thread. They lie THREADS apart, so that a warp's lanes stay side by side.
constexpr int TILE = THREADS * OUTPUTS;
constexpr int MAX_RADIUS = 32;

__constant__ float weights[2 * MAX_RADIUS + 1];

__global__ void convolve(const float* in, float* out, int n, int radius) {
  __shared__ float patch[TILE + 2 * MAX_RADIUS];
  const int first = blockIdx.x * TILE;

  // The patch starts `radius` before the tile. Its ghost cells hold zeros, so the sums need no tests.
  for (int slot = threadIdx.x; slot < TILE + 2 * radius; slot += THREADS) {
    const int source = first - radius + slot;
    patch[slot] = source >= 0 && source < n ? in[source] : 0.0f;
  }
  __syncthreads();  // A window holds samples that other threads load: wait until they have.

  const float* window = &patch[threadIdx.x];
  float sums[OUTPUTS] = {};
  for (int tap = 0; tap <= 2 * radius; ++tap)
    for (int k = 0; k < OUTPUTS; ++k) sums[k] += weights[tap] * window[k * THREADS + tap];

  for (int k = 0; k < OUTPUTS; ++k) {
    const int target = first + k * THREADS + threadIdx.x;
    if (target < n) out[target] = sums[k];
  }
}

extern "C" void solve(const float* in, const float* filter, float* out, int n, int radius) {
  cudaMemcpyToSymbolAsync(weights, filter, (2 * radius + 1) * sizeof(float), 0, cudaMemcpyDeviceToDevice);
  convolve<<<(n + TILE - 1) / TILE, THREADS>>>(in, out, n, radius);
}
