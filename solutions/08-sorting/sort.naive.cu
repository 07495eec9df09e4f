// sort, first attempt: a bitonic network, with one launch for each of its steps and one thread for each comparison.
#include <cuda_runtime.h>

constexpr int THREADS = 256;

// Orders pairs of keys within groups of 2 * gap. A key in the lower half of a group is paired with its mirror image in
// the upper half, or else with the key that lies gap further on.
__global__ void order_pairs(float* keys, int n, int gap, bool mirror) {
  const int pair = blockIdx.x * blockDim.x + threadIdx.x;
  const int low = 2 * pair - (pair & (gap - 1));
  const int high = mirror ? low ^ (2 * gap - 1) : low + gap;
  // A key past the end counts as infinite, so it is already in its place.
  if (high >= n) return;
  const float left = keys[low];
  const float right = keys[high];
  if (left > right) {
    keys[low] = right;
    keys[high] = left;
  }
}

extern "C" void solve(const float* x, float* y, int n) {
  int pairs = 1;
  while (2 * pairs < n) pairs *= 2;
  const int blocks = (pairs + THREADS - 1) / THREADS;

  cudaMemcpyAsync(y, x, n * sizeof(float), cudaMemcpyDeviceToDevice);
  for (int sorted = 1; sorted < n; sorted *= 2) {
    for (int gap = sorted; gap > 0; gap /= 2) order_pairs<<<blocks, THREADS>>>(y, n, gap, gap == sorted);
  }
}
