// merge: the merge path cuts the output into equal tiles for the blocks, and each tile into equal runs for the threads.
#include <cuda_runtime.h>

constexpr int THREADS = 128;
constexpr int RUN = 11;  // Outputs for each thread. Odd, so that a warp's runs start in 32 different banks.
constexpr int TILE = THREADS * RUN;

// How many of the first k outputs come from a. A tie goes to a.
__device__ int taken_from_a(const float* a, int m, const float* b, int n, int k) {
  int low = max(0, k - n);
  int high = min(k, m);
  while (low < high) {
    const int middle = (low + high) / 2;
    if (a[middle] <= b[k - 1 - middle]) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// Writes the outputs from first up to end.
__device__ void merge_run(const float* a, int m, const float* b, int n, float* out, int first, int end) {
  int i = taken_from_a(a, m, b, n, first);
  int j = first - i;
  for (int k = first; k < end; ++k) out[k] = j == n || (i < m && a[i] <= b[j]) ? a[i++] : b[j++];
}

__global__ void merge_tiles(const float* a, const float* b, float* out, int m, int n) {
  __shared__ int cuts[2];
  __shared__ float inputs[TILE];
  __shared__ float outputs[TILE];
  const int t = threadIdx.x;
  const int first = blockIdx.x * TILE;
  const int size = min(TILE, m + n - first);

  if (t < 2) cuts[t] = taken_from_a(a, m, b, n, first + t * size);
  __syncthreads();  // No thread may read the cuts before they are found.

  // The tile's part of a, then its part of b.
  const int a_first = cuts[0];
  const int b_first = first - a_first;
  const int a_size = cuts[1] - a_first;
  for (int i = t; i < size; i += THREADS) inputs[i] = i < a_size ? a[a_first + i] : b[b_first + i - a_size];
  __syncthreads();  // A thread merges elements that others loaded.

  merge_run(inputs, a_size, inputs + a_size, size - a_size, outputs, t * RUN, min((t + 1) * RUN, size));
  __syncthreads();  // A thread stores elements that others merged.

  for (int i = t; i < size; i += THREADS) out[first + i] = outputs[i];
}

extern "C" void solve(const float* a, const float* b, float* out, int m, int n) {
  if (m + n == 0) return;  // A launch with no blocks is an error.
  merge_tiles<<<(m + n + TILE - 1) / TILE, THREADS>>>(a, b, out, m, n);
}
