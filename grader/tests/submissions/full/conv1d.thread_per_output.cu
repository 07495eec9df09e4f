// expect: goals
// Constant weights and a shared patch, with one output for each thread.
#include <cuda_runtime.h>

constexpr int TILE = 256;
constexpr int MAX_RADIUS = 32;

__constant__ float weights[2 * MAX_RADIUS + 1];

__global__ void convolve(const float* in, float* out, int n, int radius) {
  __shared__ float patch[TILE + 2 * MAX_RADIUS];
  const int first = blockIdx.x * TILE;

  // The patch starts `radius` before the tile. Its ghost cells hold zeros, so the sums need no tests.
  for (int slot = threadIdx.x; slot < TILE + 2 * radius; slot += TILE) {
    const int source = first - radius + slot;
    patch[slot] = source >= 0 && source < n ? in[source] : 0.0f;
  }
  __syncthreads();  // A window holds samples that other threads load: wait until they have.

  const int mine = first + threadIdx.x;
  if (mine >= n) return;
  const float* window = &patch[threadIdx.x];
  float sum = 0.0f;
  for (int tap = 0; tap <= 2 * radius; ++tap) sum += weights[tap] * window[tap];
  out[mine] = sum;
}

extern "C" void solve(const float* in, const float* filter, float* out, int n, int radius) {
  cudaMemcpyToSymbolAsync(weights, filter, (2 * radius + 1) * sizeof(float), 0, cudaMemcpyDeviceToDevice);
  convolve<<<(n + TILE - 1) / TILE, TILE>>>(in, out, n, radius);
}
